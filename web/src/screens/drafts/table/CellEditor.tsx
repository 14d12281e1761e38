import { useId, type KeyboardEvent } from 'react'
import { withCarry } from '../carry'
import { useDraft, useTyping } from '../draft'
import type { Kind } from '../schema'
import { Suggestions } from '../Suggestions'
import { valueOf } from '../text'
import { changeOf } from '../values'
import { cellText, type Column } from './columns'
import type { Row } from './useTable'

// With the text selected, the key that opened the editor replaces it.
function selectAll(field: HTMLInputElement | HTMLTextAreaElement | null) {
  field?.focus()
  field?.select()
}

/** Edits one cell. `row` is as it was when the editor opened, so a change that somebody has made since is a conflict. */
export function CellEditor({ kind, row, column }: { kind: Kind; row: Row; column: Column }) {
  const { outbox } = useDraft()
  const list = useId()
  const { pointer, shape } = column
  const { text, change, finish, cancel } = useTyping(cellText(row, column), (typed) =>
    outbox.edit(withCarry(kind, [changeOf({ kind: kind.key, key: row.key, pointer }, column.valueIn(row), valueOf(typed, shape))])),
  )
  const reference = kind.referenceAt(pointer)
  const hasList = !!(reference ?? shape.options)

  function onKeyDown(event: KeyboardEvent) {
    const addsLine = event.key === 'Enter' && event.shiftKey && !hasList
    if (addsLine || event.nativeEvent.isComposing) event.stopPropagation()
    else if (event.key === 'Escape') cancel()
    else if (event.key === 'Enter' || event.key === 'Tab') finish()
  }
  const props = {
    ref: selectAll,
    className: 'cell-editor',
    'aria-label': `${column.name} of ${row.key}`,
    dir: 'auto',
    value: text,
    onKeyDown,
  }
  if (!hasList) return <textarea {...props} rows={1} onChange={(event) => change(event.target.value)} />
  return (
    <>
      <input {...props} list={list} onChange={(event) => change(event.target.value)} />
      <Suggestions id={list} text={text} options={shape.options} reference={reference} />
    </>
  )
}
