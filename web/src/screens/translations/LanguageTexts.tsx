import { useState, type ReactNode } from 'react'
import { useDebounced, type Query } from '@/api/hooks'
import { useParam } from '@/shell/navigation'
import { Card, Empty, formatCount, languageName, Loaded, Pager, SearchField, Select, usePaging } from '@/ui'
import type { Editor } from './editor'
import { StaleTable, TextsTable } from './TextTables'
import type { CoverageCountsFragment, CoverageTextsFragment } from './translations.generated'

export interface LanguageProps {
  locale: string
  /** Undefined for a language that has no translation yet. */
  counts?: CoverageCountsFragment
}

const mostIncluded = 200

/** Holds which texts are listed, and gives the variables of `CoverageTexts` for them. */
export function useTextFilter({ locale, counts }: LanguageProps) {
  const [firstList] = useState(counts?.missingCount === 0 ? 'all' : 'missing')
  const [list, setList] = useParam('list', firstList)
  const [search, setSearch] = useParam('search')
  const words = useDebounced(search)
  const paging = usePaging()

  // A text that is being translated stays in the list, so that the rows do not move under the person's hands.
  const listKey = JSON.stringify([list, words])
  const [typed, setTyped] = useState({ listKey, sources: [] as string[] })
  if (typed.listKey !== listKey) setTyped({ listKey, sources: [] })
  function include(source: string) {
    if (!typed.sources.includes(source)) setTyped({ listKey, sources: [...typed.sources.slice(-mostIncluded), source] })
  }

  const variables = {
    locale,
    stale: list === 'stale',
    status: list === 'missing' ? ('MISSING' as const) : null,
    wrongTokens: list === 'tokens',
    search: words || null,
    including: list === 'all' && !words ? null : typed.sources,
    after: paging.after,
  }
  return { list, setList, search, setSearch, paging, include, variables }
}

interface Props {
  filter: ReturnType<typeof useTextFilter>
  query: Query<unknown>
  coverage: CoverageTextsFragment | null | undefined
  editor?: Editor
  actions: ReactNode
}

const emptyTitles: Record<string, string> = { missing: 'Nothing is missing', tokens: 'No wrong tokens' }

export function LanguageTexts({ filter, query, coverage, editor, actions }: Props) {
  const { list, search, variables } = filter
  const page = coverage?.texts ?? coverage?.stale
  const option = (value: string, label: string, count = 0) => ({ value, label: `${label} (${formatCount(count)})` })
  const options = [
    option('missing', 'Missing', coverage?.missingCount),
    option('stale', 'Stale', coverage?.staleCount),
    option('tokens', 'Wrong tokens', coverage?.tokenMismatchCount),
    option('all', 'All texts', coverage?.textCount),
  ]
  function texts() {
    if (!coverage) return <Empty title="This is the source language">Choose another one.</Empty>
    if (coverage.stale) return <StaleTable stale={coverage.stale.nodes} language={coverage} editor={editor} />
    const empty = (variables.search ? undefined : emptyTitles[list]) ?? 'No text matches'
    return <TextsTable texts={coverage.texts?.nodes ?? []} language={coverage} onType={filter.include} {...{ editor, empty }} />
  }
  return (
    <Card
      title={languageName(variables.locale)}
      flush
      actions={
        coverage && (
          <>
            {!variables.stale && <SearchField label="Search texts" value={search} onChange={filter.setSearch} />}
            <Select label="Show" hideLabel value={list} onChange={filter.setList} options={options} />
            {actions}
          </>
        )
      }
    >
      {editor && coverage?.texts && (
        <p className="texts-hint muted small">Enter saves and goes to the next text. Shift+Enter starts a new line, and Escape cancels.</p>
      )}
      <Loaded query={query}>{() => <div className="texts">{texts()}</div>}</Loaded>
      {page && <Pager paging={filter.paging} connection={page} />}
    </Card>
  )
}
