import { useId } from 'react'
import { useDebounced, useQuery } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { TextField } from '@/ui'
import { KeySuggestionsDocument } from './players.generated'

interface Props {
  label: string
  hint?: string
  kind: string
  value: string
  onChange: (value: string) => void
}

/** A field for the key of a definition, which suggests those of one kind. */
export function DefinitionKeyField({ kind, ...field }: Props) {
  const list = useId()
  const found = useQuery(KeySuggestionsDocument, { ...useWorld(), kind, search: useDebounced(field.value) || null })
  return (
    <>
      <TextField required autoComplete="off" list={list} {...field} />
      <datalist id={list}>
        {found.data?.setting?.revision?.definitions.nodes.map(({ key }) => (
          <option key={key} value={key} />
        ))}
      </datalist>
    </>
  )
}
