import { useId, useState } from 'react'
import { useDebounced, useQuery } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Button, TextField } from '@/ui'
import { PlayerSuggestionsDocument } from './shops.generated'

interface FieldProps {
  value: string
  onChange: (value: string) => void
}

export function ReasonField({ required, ...field }: FieldProps & { required?: boolean }) {
  return <TextField label={required ? 'Reason' : 'Reason (optional)'} hint="Kept in the audit log." required={required} {...field} />
}

export function MoneyField(field: FieldProps & { label: string; hint?: string; required?: boolean }) {
  return <TextField inputMode="decimal" pattern="\d+(\.\d{1,2})?" title="An amount such as 19.99" autoComplete="off" {...field} />
}

/** Chooses a player by key. Any key will do, since players need no sign-up. */
export function PlayerPicker({ label, value, onChange }: FieldProps & { label: string }) {
  return <PlayerForm key={value} label={label} value={value} onChange={onChange} />
}

function PlayerForm({ label, value, onChange }: FieldProps & { label: string }) {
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
