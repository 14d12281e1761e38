import type { Json } from '@/api/json'
import { hasWords } from '@/ui'
import { useDraftQuery } from './draft'
import { DraftTargetsDocument } from './drafts.generated'
import type { Reference } from './schema'
import { childOf } from './values'

const mostSuggestions = 100

interface Props {
  id: string
  /** What has been typed. It narrows a long list. */
  text: string
  options?: Json[]
  reference?: Reference
}

/** The list of an input: an enum's values, or the definitions that a reference may name. */
export function Suggestions({ id, text, options = [], reference }: Props) {
  return (
    <datalist id={id}>
      <Options values={options} text={text} />
      {reference?.kinds.map((kind) => (
        <Targets key={kind} kind={kind} by={reference.by} text={text} />
      ))}
    </datalist>
  )
}

function Targets({ kind, by, text }: { kind: string; by: string | null; text: string }) {
  const table = useDraftQuery(DraftTargetsDocument, { kind, withRows: !!by }).data?.draft?.table
  const values = table?.keys.flatMap((key) => (by ? (childOf(childOf(table.rows, key), by) ?? []) : key))
  return <Options values={values ?? []} text={text} />
}

function Options({ values, text }: { values: Json[]; text: string }) {
  const all = [...new Set(values.map((value) => (typeof value === 'string' ? value : JSON.stringify(value))))]
  const shown = all.length > mostSuggestions ? all.filter((value) => hasWords(value, text)).slice(0, mostSuggestions) : all
  return shown.map((value) => <option key={value} value={value} />)
}
