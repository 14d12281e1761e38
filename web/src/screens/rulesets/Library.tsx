import { useState } from 'react'
import { useQuery } from '@/api/hooks'
import { useCanChangeLibrary } from '@/shell/session'
import { Button, Empty, Loaded, Page, Pager, Tabs, usePaging } from '@/ui'
import { ImportDialog } from './ImportDialog'
import { RulesetCards } from './RulesetCards'
import { LibraryRulesetsDocument } from './rulesets.generated'
import { Registry } from './Registry'

export function Library({ showsRegistry }: { showsRegistry: boolean }) {
  const editable = useCanChangeLibrary()
  const [importing, setImporting] = useState(false)
  return (
    <Page
      title="Library"
      description="Rulesets that every setting on this server can use."
      actions={
        editable && (
          <Button variant="primary" onClick={() => setImporting(true)}>
            Import a ruleset
          </Button>
        )
      }
    >
      <Tabs
        label="Library"
        tabs={[
          { href: '/', label: 'Rulesets' },
          { href: '/catalog', label: 'Catalog' },
        ]}
      />
      {showsRegistry ? <Registry /> : <LibraryList />}
      {importing && <ImportDialog onClose={() => setImporting(false)} />}
    </Page>
  )
}

function LibraryList() {
  const paging = usePaging()
  const query = useQuery(LibraryRulesetsDocument, { after: paging.after })
  return (
    <Loaded query={query}>
      {({ rulesets }) =>
        rulesets.nodes.length > 0 ? (
          <>
            <RulesetCards rulesets={rulesets.nodes} base="/rulesets" />
            <Pager paging={paging} connection={rulesets} />
          </>
        ) : (
          <Empty title="The library is empty">With an author’s key, import a ruleset’s file or install one from the catalog.</Empty>
        )
      }
    </Loaded>
  )
}
