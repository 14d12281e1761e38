import { Store, useStore } from '@/api/store'
import { Checkbox } from '@/ui'
import { useDraft } from './draft'
import type { Kind } from './schema'
import type { Change } from './values'

const carries = new Store(false)

/** Offers to give a changed text the translations of the old one. */
export function CarryTranslations({ kind }: { kind: Kind }) {
  const { locales, canEdit } = useDraft()
  const checked = useStore(carries)
  if (!canEdit || !kind.hasTexts || locales.length === 0) return null
  return <Checkbox label="A changed text keeps its translations" checked={checked} onChange={carries.set} />
}

/** Applies that choice to changes of a kind. */
export function withCarry(kind: Kind, changes: Change[]): Change[] {
  if (!carries.get()) return changes
  return changes.map((change) => (!change.remove && kind.isText(change.pointer) ? { ...change, carryTranslations: true } : change))
}
