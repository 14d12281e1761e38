import { lazy } from 'react'
import { useParam } from '@/shell/navigation'
import { Empty } from '@/ui'
import { useDraft } from './draft'

const KindTable = lazy(() => import('./table/KindTable'))
const DefinitionPage = lazy(() => import('./form/DefinitionPage'))

/** A kind's table or, if the address names a key, that definition's form. */
export default function Definitions() {
  const { kinds } = useDraft()
  const [named] = useParam('kind')
  const [key] = useParam('key')
  // The kind with the most definitions is most likely the one to balance.
  const kind = named || kinds.toSorted((a, b) => b.definitionCount - a.definitionCount)[0]?.key
  if (!kind) return <Empty title="This draft has no definitions" />
  return key ? <DefinitionPage key={`${kind} ${key}`} kind={kind} definitionKey={key} /> : <KindTable key={kind} kind={kind} />
}
