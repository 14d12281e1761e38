import { useMemo } from 'react'
import { useQuery, type Query } from '@/api/hooks'
import type { Json } from '@/api/json'
import { withCarry } from '../carry'
import { useChangesSince, useDraft, useDraftQuery } from '../draft'
import { Kind, kindOfAssets } from '../schema'
import { applyChanges, changesBetween } from '../values'
import { DraftDefinitionDocument, DraftKindRulesDocument, type DraftDefinitionQuery } from './form.generated'

type Stored = NonNullable<NonNullable<DraftDefinitionQuery['draft']>['definition']>

/** A definition in the draft, with this tab's latest changes already made in it. */
export interface EditedDefinition extends Pick<Stored, 'key' | 'body' | 'changedCells' | 'problems' | 'readOnly'> {
  kind: Kind
  /** The file that defines it; none if the draft has added it. */
  file?: string
  canEdit: boolean
  /** Replaces the value that was seen at a pointer. `undefined` means that there is no value. */
  set: (pointer: string, seen: Json | undefined, value: Json | undefined) => void
}

/** The query's data is null if the draft has no such definition. */
export function useDefinition(kindKey: string, key: string): Query<EditedDefinition | null> {
  const { id, outbox, canEdit } = useDraft()
  const rules = useQuery(DraftKindRulesDocument, { draft: id, kind: kindKey })
  const table = rules.data?.draft?.table
  const kind = useMemo(() => table && new Kind(table), [table])
  const query = useDraftQuery(DraftDefinitionDocument, { kind: kindKey, key })
  const loaded = query.data?.draft
  const pending = useChangesSince(loaded?.editVersion)

  const data = useMemo((): EditedDefinition | null | undefined => {
    const stored = loaded?.definition
    if (!kind || !loaded || (stored && stored.key !== key)) return undefined
    const body = applyChanges(
      stored?.body,
      pending.filter((change) => change.kind === kind.key && change.key === key),
    )
    if (body === undefined) return null
    return {
      ...(stored ?? { changedCells: [], problems: [], readOnly: [] }),
      ...{ kind, key, body, canEdit: canEdit && kind.key !== kindOfAssets, file: stored?.origin?.file },
      set: (pointer, seen, value) => outbox.edit(withCarry(kind, changesBetween({ kind: kind.key, key, pointer }, seen, value))),
    }
  }, [kind, key, loaded, pending, outbox, canEdit])
  return { ...(rules.error ? rules : query), data }
}
