import { useState } from 'react'
import { useDebounced, useQuery } from '@/api/hooks'
import { Card, Empty, Loaded, Pager, SearchField, useLocalPaging } from '@/ui'
import { Comparison } from '../Comparison'
import { ChangeCount } from './ChangeCount'
import { LayerCatalogDocument } from './layers.generated'
import { compareEntries } from './outline'

interface Props {
  target: { id: string; layers: string[]; locale: string }
  catalog: { key: string; label: string; changed: { totalCount: number } }
  onlyChanges: boolean
}

export function CatalogComparison({ target, catalog, onlyChanges }: Props) {
  const [typed, setTyped] = useState('')
  const search = useDebounced(typed)
  const paging = useLocalPaging(JSON.stringify([target, search, onlyChanges]))
  const where = onlyChanges ? { changedByLayers: true } : null
  const query = useQuery(LayerCatalogDocument, { ...target, catalog: catalog.key, search: search || null, where, after: paging.after })
  return (
    <Card
      title={
        <>
          <bdi>{catalog.label}</bdi> <ChangeCount count={catalog.changed.totalCount} />
        </>
      }
      flush
      actions={<SearchField label={`Search ${catalog.label}`} placeholder="Search" value={typed} onChange={setTyped} />}
    >
      <Loaded query={query}>
        {({ node }) => {
          if (node?.__typename !== 'Ruleset' || !node.view.catalog) return null
          const { entries } = node.view.catalog
          return (
            <>
              {entries.nodes.length > 0 ? (
                <Comparison
                  label={catalog.label}
                  headings={['Base', 'With the chosen layers']}
                  sections={compareEntries(entries.nodes)}
                  language={node.view}
                />
              ) : (
                <Empty title={onlyChanges && !search ? 'No entry changes' : 'No entry matches'} />
              )}
              <Pager paging={paging} connection={entries} />
            </>
          )
        }}
      </Loaded>
    </Card>
  )
}
