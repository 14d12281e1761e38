import { useId, useState } from 'react'
import { useDebounced, useQuery } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Button, TextField } from '@/ui'
import { PlayerSuggestionsDocument } from './shops.generated'

interface Props {
  label: string
  value: string
  onChange: (value: string) => void
}

/** Chooses a player by key. Any key will do, since players need no sign-up. */
export function PlayerPicker({ label, value, onChange }: Props) {
  return <PlayerForm key={value} label={label} value={value} onChange={onChange} />
}

function PlayerForm({ label, value, onChange }: Props) {
  const world = useWorld()
  const list = useId()
  const [draft, setDraft] = useState(value)
  const search = useDebounced(draft === value ? '' : draft)
  const players = useQuery(PlayerSuggestionsDocument, { ...world, search }).data?.setting?.players.nodes ?? []
  return (
    <form
      className="toolbar player-picker"
      onSubmit={(event) => {
        event.preventDefault()
        onChange(draft)
      }}
    >
      <TextField label={label} value={draft} onChange={setDraft} list={list} placeholder="A player’s key" autoComplete="off" />
      <datalist id={list}>
        {players.map((player) => (
          <option key={player.key} value={player.key} label={player.displayName ?? undefined} />
        ))}
      </datalist>
      <Button type="submit">Choose</Button>
    </form>
  )
}
