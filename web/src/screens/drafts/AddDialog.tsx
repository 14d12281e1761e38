import { useState } from 'react'
import { isObject, type Json } from '@/api/json'
import { useNavigate } from '@/shell/navigation'
import { useWorld, worldHref } from '@/shell/world'
import { FormDialog, TextField } from '@/ui'
import { useDraft, useDraftQuery } from './draft'
import { DraftTargetsDocument } from './drafts.generated'
import type { Kind } from './schema'
import { definitionsPage, draftPage } from './Start'
import { changeOf, childOf } from './values'

/** The address of a kind's table, or of a definition's form, in the draft on screen. */
export function useDefinitionsHref() {
  const world = useWorld()
  const { id } = useDraft()
  return (kind: string, key?: string) => worldHref(world, draftPage(id, definitionsPage(kind, key)))
}

/** Adds a definition, empty or as a copy of `original`, and opens its form. */
export function AddDialog({ kind, original, onClose }: { kind: Kind; original?: { key: string; body: Json }; onClose: () => void }) {
  const { outbox } = useDraft()
  const navigate = useNavigate()
  const href = useDefinitionsHref()
  const [typed, setTyped] = useState(original ? `${original.key}_copy` : '')
  const key = typed.trim()
  const keys = useDraftQuery(DraftTargetsDocument, { kind: kind.key, withRows: false }).data?.draft?.table.keys
  const error = keys?.includes(key) ? { message: `There is already a “${key}” among the ${kind.key}.` } : undefined

  function submit() {
    const body = original?.body ?? kind.initial(kind.schemaAt({}, ''), { type: 'object' })
    const { idKey } = kind
    const isNumber =
      idKey && /^\d+$/.test(key) && kind.shape(kind.schemaAt(body, `/${idKey}`), [childOf(body, idKey) ?? null]).type === 'integer'
    const value = idKey && isObject(body) ? { ...body, [idKey]: isNumber ? Number(key) : key } : body
    outbox.edit([{ ...changeOf({ kind: kind.key, key, pointer: '' }, undefined, value), beside: original?.key }])
    onClose()
    navigate(href(kind.key, key))
  }
  return (
    <FormDialog
      title={original ? `Duplicate ${original.key}` : `Add to ${kind.key}`}
      submitLabel={original ? 'Duplicate' : 'Add'}
      disabled={!key || !!error}
      onSubmit={submit}
      {...{ error, onClose }}
    >
      <TextField label="Key" value={typed} onChange={setTyped} required hint="Other definitions, and the game, name it by this." />
    </FormDialog>
  )
}
