import { useState } from 'react'
import { isObject, parseExactly, type Json } from '@/api/json'
import { Button, ErrorNotice, TextArea } from '@/ui'
import { useDraft } from '../draft'
import type { EditedDefinition } from './useDefinition'

interface Typed {
  text: string
  /** The definition when the typing began. Only what differs from it is sent, so others' changes since then stay. */
  seen: Json
}

const storageName = (draft: string, { kind, key }: EditedDefinition) => `lorekeep.json.${draft}.${kind.key}.${key}`

export const hasTypedJson = (draft: string, definition: EditedDefinition) => sessionStorage.getItem(storageName(draft, definition)) !== null

/** Edits a definition as text. Unfinished text is no value that could be sent, so the tab keeps it until it is applied. */
export function JsonEditor({ definition }: { definition: EditedDefinition }) {
  const name = storageName(useDraft().id, definition)
  const [typed, setTyped] = useState(() => parseExactly(sessionStorage.getItem(name) ?? 'null') as Typed | null)
  const [error, setError] = useState<{ message: string }>()
  function keep(next: Typed | null) {
    setTyped(next)
    setError(undefined)
    if (next) sessionStorage.setItem(name, JSON.stringify(next))
    else sessionStorage.removeItem(name)
  }
  function apply() {
    if (!typed) return
    try {
      const value = parseExactly(typed.text) as Json
      if (!isObject(value)) return setError({ message: 'A definition is an object, in braces.' })
      definition.set('', typed.seen, value)
      keep(null)
    } catch (thrown) {
      setError({ message: `This is not JSON: ${(thrown as Error).message}` })
    }
  }
  return (
    <>
      <TextArea
        label="The definition as JSON"
        hideLabel
        className="mono"
        rows={22}
        spellCheck={false}
        readOnly={!definition.canEdit}
        value={typed?.text ?? JSON.stringify(definition.body, null, 2)}
        onChange={(text) => keep({ text, seen: typed?.seen ?? definition.body })}
      />
      <ErrorNotice error={error} />
      {definition.problems.map(({ pointer, diagnostic: { severity, message } }, index) => (
        <div key={index} className="draft-problem" data-severity={severity}>
          <code>{pointer}</code> {message}
        </div>
      ))}
      {definition.canEdit && (
        <div className="row">
          <Button variant="primary" disabled={!typed} onClick={apply}>
            Apply
          </Button>
          <Button disabled={!typed} onClick={() => keep(null)}>
            Revert
          </Button>
        </div>
      )}
    </>
  )
}
