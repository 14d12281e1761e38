import type { ReactNode } from 'react'
import { useQuery } from '@/api/hooks'
import { useParam } from '@/shell/navigation'
import { Badge, Card, Empty, formatCount, languageName, Loaded, Pager, Select, Table, usePaging } from '@/ui'
import { LanguageTextsDocument, type CoverageTextsFragment, type AddressFragment } from './translations.generated'

export function LanguageTexts({ id, locale, firstList, action }: { id: string; locale: string; firstList: string; action: ReactNode }) {
  const [list, setList] = useParam('list', firstList)
  const paging = usePaging()
  const lists = { stale: list === 'stale', tokens: list === 'tokens', texts: list !== 'stale' && list !== 'tokens' }
  const query = useQuery(LanguageTextsDocument, {
    id,
    locale,
    ...lists,
    status: list === 'missing' ? 'MISSING' : null,
    after: paging.after,
  })
  const node = query.data?.node
  const coverage = node && 'translationCoverage' in node ? node.translationCoverage : null
  const page = coverage?.texts ?? coverage?.stale ?? coverage?.tokenMismatches
  const option = (value: string, label: string, count = 0) => ({ value, label: `${label} (${formatCount(count)})` })
  const options = [
    option('missing', 'Missing', coverage?.missingCount),
    option('stale', 'Stale', coverage?.staleCount),
    option('tokens', 'Wrong tokens', coverage?.tokenMismatchCount),
    option('all', 'All texts', coverage?.textCount),
  ]
  return (
    <Card
      title={languageName(locale)}
      flush
      actions={
        coverage && (
          <>
            <Select label="Show" hideLabel value={list} onChange={setList} options={options} />
            {action}
          </>
        )
      }
    >
      <Loaded query={query}>
        {() =>
          coverage ? (
            <div className="texts">
              <Texts coverage={coverage} />
            </div>
          ) : (
            <Empty title="This is the source language">Choose another one.</Empty>
          )
        }
      </Loaded>
      {page && <Pager paging={paging} connection={page} />}
    </Card>
  )
}

function Texts({ coverage: { texts, stale, tokenMismatches, locale, direction } }: { coverage: CoverageTextsFragment }) {
  const translation = {
    header: 'Translation',
    cell: ({ text }: { text: string | null }) =>
      text === null ? (
        <Badge tone="warn">Missing</Badge>
      ) : (
        <div lang={locale} dir={direction.toLowerCase()}>
          {text}
        </div>
      ),
  }
  if (stale) {
    return (
      <Table
        label="Stale translations"
        rows={stale.nodes}
        rowKey={(row) => JSON.stringify([row.source, row.place])}
        empty={<Empty title="Nothing is stale">Every translation belongs to a text that is in use.</Empty>}
        columns={[
          { header: 'No longer used', cell: (row) => row.source ?? <Address address={row.place} /> },
          translation,
          { header: 'Has likely become', cell: (row) => row.likelySource ?? '—' },
        ]}
      />
    )
  }
  if (tokenMismatches) {
    return (
      <Table
        label="Wrong tokens"
        rows={tokenMismatches.nodes}
        rowKey={(row) => JSON.stringify([row.source, row.place])}
        empty={<Empty title="No wrong tokens">Every translation has the same tokens as its source.</Empty>}
        columns={[
          { header: 'Source', cell: (row) => row.source },
          translation,
          {
            header: 'Fault',
            cell: ({ lost, invented }) =>
              [...lost.map((token) => `loses ${token}`), ...invented.map((token) => `invents ${token}`)].join(', '),
          },
        ]}
      />
    )
  }
  return (
    <Table
      label="Texts"
      rows={texts?.nodes ?? []}
      rowKey={(row) => row.source}
      empty={<Empty title="Nothing is missing">Every text can be read in this language.</Empty>}
      columns={[
        { header: 'Source', cell: (row) => <div dir="auto">{row.source}</div> },
        translation,
        { header: 'Where', wide: true, cell: (row) => <Address address={row.places[0]} others={row.placeCount - 1} /> },
      ]}
    />
  )
}

function Address({ address, others = 0 }: { address?: AddressFragment | null; others?: number }) {
  return (
    address && (
      <span className="muted small">
        {`${address.kind} › ${address.key} › ${address.pointer}`}
        {others > 0 && `, and ${formatCount(others)} more`}
      </span>
    )
  )
}
