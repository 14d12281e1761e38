import { useState } from 'react'
import { ok, useMutation, useQuery } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Button, FormDialog, Page, Tabs, TextField } from '@/ui'
import { Trades } from '../shops/history/Trades'
import { Holdings } from './Holdings'
import { Ledger } from './Ledger'
import { PlayerNameDocument, PlayerRenameDocument } from './players.generated'

export function PlayerScreen({ player, tab }: { player: string; tab?: string }) {
  const name = useQuery(PlayerNameDocument, { ...useWorld(), player }).data?.setting?.player?.displayName
  const [renaming, setRenaming] = useState(false)
  const base = `/${encodeURIComponent(player)}`
  return (
    <Page title={name ?? player} description={name && <code>{player}</code>} crumbs={[{ label: 'Players', href: '/' }]} actions={<Button onClick={() => setRenaming(true)}>Rename</Button>}>
      <Tabs label="Player" tabs={[{ href: base, label: 'Holdings' }, { href: `${base}/trades`, label: 'Trades' }, { href: `${base}/ledger`, label: 'Ledger' }]} />
      {tab === 'trades' ? <Trades filter={{ player }} /> : tab === 'ledger' ? <Ledger player={player} /> : <Holdings player={player} />}
      {renaming && <RenameDialog player={player} name={name ?? ''} onClose={() => setRenaming(false)} />}
    </Page>
  )
}

function RenameDialog({ player, name, onClose }: { player: string; name: string; onClose: () => void }) {
  const world = useWorld()
  const [draft, setDraft] = useState(name)
  const rename = useMutation(PlayerRenameDocument)
  async function submit() {
    if (ok(await rename.run({ input: { ...world, player, displayName: draft || null } }))) onClose()
  }
  return (
    <FormDialog title={`Rename ${player}`} submitLabel="Save" onSubmit={submit} onClose={onClose} pending={rename.pending} error={rename.error}>
      <TextField label="Display name" hint="Shops greet the player by it. Empty removes it." maxLength={128} value={draft} onChange={setDraft} />
    </FormDialog>
  )
}
