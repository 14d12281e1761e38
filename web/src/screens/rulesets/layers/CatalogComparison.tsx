import { useState } from 'react'
import { useDebounced, useQuery } from '@/api/hooks'
import { Card, Empty, Loaded, Pager, SearchField, useLocalPaging } from '@/ui'
import { Comparison, pairUp } from '../Comparison'
import { LayerCatalogDocument } from './layers.generated'
import { entryLines, narrow } from './outline'

interface Props {
  target: { id: string; layers: string[]; locale: string }
  catalog: { key: string; label: string }
  onlyChanges: boolean
}

export function CatalogComparison({ target, catalog, onlyChanges }: Props) {
  const [typed, setTyped] = useState('')
  const search = useDebounced(typed)
  const paging = useLocalPaging(JSON.stringify([target, search]))
  const query = useQuery(LayerCatalogDocument, { ...target, catalog: catalog.key, search: search || null, after: paging.after })
  return (
    <Card
      title={<bdi>{catalog.label}</bdi>}
      flush
      actions={<SearchField label={`Search ${catalog.label}`} placeholder="Search" value={typed} onChange={setTyped} />}
    >
      <Loaded query={query}>
        {({ node }) => {
          if (node?.__typename !== 'Ruleset' || !node.view.catalog) return null
          const { entries } = node.view.catalog
          const sections = narrow(
            [{ title: '', pairs: pairUp(entryLines(node.base.catalog?.entries.nodes), entryLines(entries.nodes)) }],
            onlyChanges,
          )
          return (
            <>
              {sections.length > 0 ? (
                <Comparison label={catalog.label} headings={['Base', 'With the chosen layers']} sections={sections} language={node.view} />
              ) : (
                <Empty title={entries.nodes.length > 0 ? 'No changes among these entries' : 'No entry matches'} />
              )}
              <Pager paging={paging} connection={entries} />
            </>
          )
        }}
      </Loaded>
    </Card>
  )
}
