import { useDebounced, useQuery } from '@/api/hooks'
import { definitionsPage, EditButton } from '@/screens/drafts/Start'
import { Link, useParam } from '@/shell/navigation'
import { Card, Empty, formatCount, Loaded, Page, Pager, plural, SearchField, Select, Table, Thumbnail, usePaging } from '@/ui'
import { ContentPageDocument } from './content.generated'
import { LanguageSelect, PinnedRevision, useKinds, useScope } from './scope'

export function Browser() {
  const kinds = useKinds()
  const [kind] = useParam('kind')
  const actions = (
    <>
      <LanguageSelect kinds={kinds} />
      <EditButton page={definitionsPage(kind)} />
    </>
  )
  return (
    <Page title="Content" description="Every definition, as it is after all patches." actions={actions}>
      <PinnedRevision />
      <Loaded query={kinds}>
        {({ setting }) =>
          setting?.revision ? (
            <div className="content-browser">
              <Kinds kinds={setting.revision.kinds} />
              <Definitions />
            </div>
          ) : (
            <Empty title="No such revision">Choose one from the release history.</Empty>
          )
        }
      </Loaded>
    </Page>
  )
}

function Kinds({ kinds }: { kinds: { key: string; definitionCount: number }[] }) {
  const { href } = useScope()
  const [kind, setKind] = useParam('kind')
  const [search] = useParam('search')
  const all = [{ key: '', definitionCount: kinds.reduce((sum, one) => sum + one.definitionCount, 0) }, ...kinds]
  return (
    <div>
      <nav aria-label="Kinds" className="wide-only">
        {all.map(({ key, definitionCount }) => (
          <Link key={key} href={href('/', { kind: key, search })} className="nav-link" aria-current={key === kind ? 'page' : undefined}>
            <span className="truncate">{key || 'All kinds'}</span> <span className="muted small">{formatCount(definitionCount)}</span>
          </Link>
        ))}
      </nav>
      <div className="narrow-only">
        <Select
          label="Kind"
          value={kind}
          onChange={setKind}
          options={all.map(({ key, definitionCount }) => ({
            value: key,
            label: `${key || 'All kinds'} (${formatCount(definitionCount)})`,
          }))}
        />
      </div>
    </div>
  )
}

function Definitions() {
  const { variables, href } = useScope()
  const [kind] = useParam('kind')
  const [typed, setTyped] = useParam('search')
  const search = useDebounced(typed.trim())
  const filter = { ...variables, kind: kind || null, search: search || null }
  const paging = usePaging()
  const query = useQuery(ContentPageDocument, { ...filter, after: paging.after })
  const page = query.data?.setting?.revision?.definitions
  return (
    <Card
      flush
      title={page ? plural(page.totalCount, 'definition') : 'Definitions'}
      actions={<SearchField label="Search keys and text" value={typed} onChange={setTyped} />}
    >
      <Loaded query={query}>
        {() =>
          page && (
            <>
              <Table
                label="Definitions"
                rows={page.nodes}
                rowKey={({ kind, key }) => `${kind} ${key}`}
                empty={<Empty title="Nothing matches">Try fewer words, another language, or all kinds.</Empty>}
                columns={[
                  {
                    header: 'Key',
                    cell: ({ kind, key }) => (
                      <Link className="key" href={href('/definition', { kind, key })}>
                        {key}
                      </Link>
                    ),
                  },
                  {
                    header: 'Name',
                    cell: ({ name, assets }) => (
                      <>
                        <Thumbnail asset={assets[0]} />
                        <bdi>{name}</bdi>
                      </>
                    ),
                  },
                  kind
                    ? { header: 'Artifact', wide: true, cell: ({ artifactPath }) => <code className="muted">{artifactPath}</code> }
                    : { header: 'Kind', cell: ({ kind }) => <span className="muted">{kind}</span> },
                ]}
              />
              <Pager paging={paging} connection={page} />
            </>
          )
        }
      </Loaded>
    </Card>
  )
}
