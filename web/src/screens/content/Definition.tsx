import { useMemo, useState } from 'react'
import { useQuery } from '@/api/hooks'
import { isObject, type Json } from '@/api/json'
import { definitionsPage, EditButton } from '@/screens/drafts/Start'
import { Link, useParam } from '@/shell/navigation'
import {
  AssetList,
  Badge,
  Card,
  CopyButton,
  Empty,
  Facts,
  hasWords,
  JsonView,
  Loaded,
  Page,
  Pager,
  SearchField,
  Table,
  useLocalPaging,
} from '@/ui'
import { ContentDefinitionDocument, type ShownDefinitionFragment as Definition } from './content.generated'
import { LanguageSelect, PinnedRevision, useKinds, useScope } from './scope'

const pageSize = 100

export function DefinitionPage() {
  const { variables, href } = useScope()
  const [kind] = useParam('kind')
  const [key] = useParam('key')
  const kinds = useKinds()
  const query = useQuery(ContentDefinitionDocument, { ...variables, kind, key })
  const definition = query.data?.setting?.revision?.definition
  const crumbs = [
    { label: 'Content', href: href('/') },
    { label: kind || 'kind', href: href('/', { kind }) },
  ]
  const actions = (
    <>
      <LanguageSelect kinds={kinds} />
      {definition && <EditButton page={definitionsPage(definition.kind, definition.key)} />}
    </>
  )
  return (
    <Page title={definition?.name ?? key} crumbs={crumbs} actions={actions}>
      <PinnedRevision />
      <Loaded query={query}>
        {() =>
          definition ? (
            <Details key={definition.hash} definition={definition} />
          ) : (
            <Empty title="No such definition">
              This revision has no “{key}” among its {kind}.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  )
}

function Details({ definition }: { definition: Definition }) {
  const [showJson, setShowJson] = useState(false)
  return (
    <>
      <Card>
        <Facts
          items={[
            ['Key', <code>{definition.key}</code>],
            ['Artifact', <code>{definition.artifactPath}</code>],
            ['Hash', <code>{definition.hash}</code>],
          ]}
        />
      </Card>
      {definition.assets.length > 0 && (
        <Card title="Assets">
          <AssetList assets={definition.assets} />
        </Card>
      )}
      <Fields definition={definition} />
      <details className="card card-body" onToggle={(event) => setShowJson(event.currentTarget.open)}>
        <summary>As JSON</summary>
        {showJson && (
          <div className="stack content-json">
            <JsonView value={definition.body} />
            <div>
              <CopyButton text={JSON.stringify(definition.body, null, 2)} />
            </div>
          </div>
        )}
      </details>
    </>
  )
}

interface Leaf {
  pointer: string
  value: Json
}

function leavesOf(value: Json, pointer = ''): Leaf[] {
  const children = isObject(value) || Array.isArray(value) ? Object.entries(value) : []
  if (children.length === 0) return [{ pointer, value }]
  return children.flatMap(([name, child]) => leavesOf(child, `${pointer}/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`))
}

function fieldsOf({ body, provenance, references }: Definition) {
  const origins = new Map(provenance.map((origin) => [origin.pointer, origin]))
  const targets = new Map(references.map((reference) => [reference.pointer, reference]))
  const originOf = (pointer: string): Definition['provenance'][number] | undefined =>
    origins.get(pointer) ?? (pointer ? originOf(pointer.slice(0, pointer.lastIndexOf('/'))) : undefined)
  return leavesOf(body).map((leaf) => ({ ...leaf, origin: originOf(leaf.pointer), reference: targets.get(leaf.pointer) }))
}

type Field = ReturnType<typeof fieldsOf>[number]

function Fields({ definition }: { definition: Definition }) {
  const [filter, setFilter] = useState('')
  const all = useMemo(() => fieldsOf(definition), [definition])
  const fields = all.filter(({ pointer, value }) => hasWords(`${pointer} ${JSON.stringify(value)}`, filter))
  const paging = useLocalPaging(filter)
  const end = paging.page * pageSize
  return (
    <Card flush title="Fields" actions={all.length > 20 && <SearchField label="Filter fields" value={filter} onChange={setFilter} />}>
      <Table
        label="Fields"
        rows={fields.slice(end - pageSize, end)}
        rowKey={({ pointer }) => pointer}
        empty={<Empty title="No field matches">Try part of a field’s name or value.</Empty>}
        columns={[
          { header: 'Field', cell: ({ pointer }) => <code className="key">{pointer}</code> },
          { header: 'Value', cell: (field) => <Value field={field} /> },
          { header: 'Written by', wide: true, cell: (field) => <Origin field={field} /> },
        ]}
      />
      <Pager
        paging={paging}
        connection={{ totalCount: fields.length, pageInfo: { hasNextPage: end < fields.length, endCursor: String(end) } }}
      />
    </Card>
  )
}

function Value({ field: { value, reference } }: { field: Field }) {
  const { href } = useScope()
  if (reference?.target) {
    const { kind, key, target } = reference
    return (
      <>
        <Link href={href('/definition', { kind, key })}>
          <bdi>{target.name ?? key}</bdi>
        </Link>{' '}
        <span className="muted small">
          {kind} / {key}
        </span>
      </>
    )
  }
  const shown = typeof value === 'string' && value ? <bdi className="content-text">{value}</bdi> : <code>{JSON.stringify(value)}</code>
  return (
    <>
      {shown} {reference && <Badge tone="warn">Not among {reference.kind}</Badge>}
    </>
  )
}

function Origin({ field: { origin } }: { field: Field }) {
  if (!origin) return null
  return (
    <span className="muted small" title={`${origin.package.key} ${origin.package.version}`}>
      {origin.package.key} · {origin.sourcePath} {origin.operation === 'PATCH' && <Badge tone="accent">Patch</Badge>}
    </span>
  )
}
