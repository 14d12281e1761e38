import { useState } from 'react'
import { ok, useMutation, useQuery } from '@/api/hooks'
import { useNavigate } from '@/shell/navigation'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import { Button, FormDialog, Page, plural, Tabs, TextField, toast } from '@/ui'
import { Transactions } from '../economy/Transactions'
import { PlayerPending } from '../trades/Pending'
import { Trades } from '../trades/Trades'
import { GrantDialog } from './GrantDialog'
import { Holdings } from './Holdings'
import { Ledger } from './Ledger'
import { PlayerEraseDocument, PlayerNameDocument, PlayerRenameDocument } from './players.generated'
import { Saves } from './saves/Saves'
import { Sheet } from './saves/Sheet'

export function PlayerScreen({ player, tab, sheet }: { player: string; tab?: string; sheet?: string }) {
  const name = useQuery(PlayerNameDocument, { ...useWorld(), player }).data?.setting?.player?.displayName
  const erases = useCan()('BACKEND')
  const [dialog, setDialog] = useState<'grant' | 'rename' | 'erase'>()
  const close = () => setDialog(undefined)
  const actions = (
    <>
      <Button onClick={() => setDialog('grant')}>Grant several things</Button>
      <Button onClick={() => setDialog('rename')}>Rename</Button>
      {erases && <Button onClick={() => setDialog('erase')}>Erase</Button>}
    </>
  )
  const base = `/${encodeURIComponent(player)}`
  return (
    <Page
      title={name ?? player}
      description={name && <code className="breakable">{player}</code>}
      crumbs={[{ label: 'Players', href: '/' }]}
      actions={actions}
    >
      <PlayerPending player={player} />
      <Tabs
        label="Player"
        tabs={[
          { href: base, label: 'Holdings' },
          { href: `${base}/trades`, label: 'Trades' },
          { href: `${base}/transactions`, label: 'Transactions' },
          { href: `${base}/ledger`, label: 'Ledger' },
          { href: `${base}/sheets`, label: 'Runs and sheets' },
        ]}
      />
      {tab === 'trades' ? (
        <Trades ofPlayer filter={{ player }} />
      ) : tab === 'transactions' ? (
        <Transactions player={player} />
      ) : tab === 'sheets' ? (
        sheet ? (
          <Sheet key={sheet} id={sheet} player={player} />
        ) : (
          <Saves player={player} />
        )
      ) : tab === 'ledger' ? (
        <Ledger player={player} />
      ) : (
        <Holdings player={player} />
      )}
      {dialog === 'grant' && <GrantDialog player={player} onClose={close} />}
      {dialog === 'rename' && <RenameDialog player={player} name={name ?? ''} onClose={close} />}
      {dialog === 'erase' && <EraseDialog player={player} onClose={close} />}
    </Page>
  )
}

function RenameDialog({ player, name, onClose }: { player: string; name: string; onClose: () => void }) {
  const world = useWorld()
  const [draft, setDraft] = useState(name)
  const rename = useMutation(PlayerRenameDocument)
  async function submit() {
    if (ok(await rename.run({ input: { ...world, player, displayName: draft.trim() || null } }))) onClose()
  }
  return (
    <FormDialog
      title={`Rename ${player}`}
      submitLabel="Save"
      onSubmit={submit}
      onClose={onClose}
      pending={rename.pending}
      error={rename.error}
    >
      <TextField
        label="Display name"
        hint="Shops greet the player by it. Empty removes it."
        maxLength={128}
        value={draft}
        onChange={setDraft}
      />
    </FormDialog>
  )
}

function EraseDialog({ player, onClose }: { player: string; onClose: () => void }) {
  const world = useWorld()
  const navigate = useNavigate()
  const [typed, setTyped] = useState('')
  const { run, pending, error } = useMutation(PlayerEraseDocument)
  async function submit() {
    const answer = await run({ input: { ...world, player } })
    if (!answer || !ok(answer)) return
    const count = answer.playerErase.recordCount
    toast(count > 0 ? `Erased ${player}: ${plural(count, 'record')}` : `Nothing was stored about ${player}`)
    navigate('/')
  }
  return (
    <FormDialog
      danger
      title={`Erase ${player} from ${world.channel}?`}
      submitLabel="Erase"
      disabled={typed.trim() !== player.trim()}
      onSubmit={submit}
      {...{ pending, error, onClose }}
    >
      <p>
        Their name, facts, runs and sheets are deleted. Their trades, wallets and inventory pass to a random pseudonym, so that the books
        still balance. This cannot be undone.
      </p>
      <TextField label="Type the player’s key to confirm" autoComplete="off" value={typed} onChange={setTyped} />
    </FormDialog>
  )
}
