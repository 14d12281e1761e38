import { useId, useState } from 'react'
import { request } from '@/api/client'
import { useDebounced, useQuery, useTask } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Button, ErrorNotice, Notice, TextField } from '@/ui'
import { PlayerSuggestionsDocument } from './players.generated'
import { keysMeantBy } from './typedPlayer'
import './players.css'

interface Props {
  label: string
  value: string
  onChange: (value: string) => void
}

/** Searches the players as a text is typed, and gives the keys that it may mean. */
export function useTypedPlayer(typed: string) {
  const settled = useDebounced(typed)
  const { data } = useQuery(PlayerSuggestionsDocument, { ...useWorld(), search: settled.trim() })
  return { suggestions: data?.setting?.players.nodes ?? [], keys: keysMeantBy(settled, data) }
}

type Search = ReturnType<typeof useTypedPlayer>

/** A field for a player's key or display name. */
export function PlayerField({ search, ...field }: Props & { search: Search }) {
  const list = useId()
  return (
    <>
      <TextField {...field} list={list} placeholder="A key or a name" autoComplete="off" />
      <datalist id={list}>
        {search.suggestions.map(({ key, displayName }) => (
          <option key={key} value={key} label={displayName ? `${displayName} (${key})` : undefined} />
        ))}
      </datalist>
    </>
  )
}

/** Asks which player is meant, if several share the name that was typed. */
export function SharedName({ search: { keys }, onChoose }: { search: Search; onChoose: (key: string) => void }) {
  if (keys.length < 2) return null
  return (
    <Notice>
      <span className="row">
        Several players have this name. Choose one:
        {keys.map((key) => (
          <Button key={key} small onClick={() => onChoose(key)}>
            {key}
          </Button>
        ))}
      </span>
    </Notice>
  )
}

/** Chooses a player by key or display name, and gives their key. Any key will do, since players need no sign-up. */
export function PlayerPicker(props: Props) {
  return <PlayerForm key={props.value} {...props} />
}

function PlayerForm({ label, value, onChange }: Props) {
  const world = useWorld()
  const [draft, setDraft] = useState(value)
  const search = useTypedPlayer(draft === value ? '' : draft)
  function pick(key: string) {
    setDraft(key)
    onChange(key)
  }
  // It searches again, because Enter may come before the search for the last letters.
  const choose = useTask(async () => {
    const [key = '', ...others] = keysMeantBy(draft, await request(PlayerSuggestionsDocument, { ...world, search: draft.trim() }))
    if (others.length === 0) pick(key)
  })
  return (
    <div className="stack">
      <form
        className="toolbar player-picker"
        onSubmit={(event) => {
          event.preventDefault()
          choose.run()
        }}
      >
        <PlayerField label={label} value={draft} onChange={setDraft} search={search} />
        <Button type="submit" busy={choose.pending}>
          Choose
        </Button>
      </form>
      <SharedName search={search} onChoose={pick} />
      <ErrorNotice error={choose.error} />
    </div>
  )
}
