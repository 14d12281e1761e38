import { useRef, useState } from 'react'
import { pushParam, useParam, type PageParam } from '@/shell/navigation'
import { Button } from './controls'
import { formatCount } from './format'

export interface Paging {
  after: string | null
  page: number
  /** False on a page that was reached by a shared link: cursors only lead forwards, so `previous` goes to the first. */
  knowsPrevious: boolean
  next: (cursor: string) => void
  previous: () => void
}

/** `pageParam` is a page's number and cursor, as in `3.PjUw`; the first page's is empty. */
function pagingAt(pageParam: string, earlier: string[], go: (pageParam: string, earlier: string[]) => void): Paging {
  const [, number = '1', after = null] = /^(\d+)\.(.+)$/.exec(pageParam) ?? []
  const page = Number(number)
  const visited = after ? earlier : []
  return {
    after,
    page,
    knowsPrevious: page <= 2 || visited.length > 0,
    next: (cursor) => cursor === after || go(`${page + 1}.${cursor}`, [...visited, pageParam]),
    previous: () => go(visited.at(-1) ?? '', visited.slice(0, -1)),
  }
}

/** Keeps a list's page in the address, and the pages that led to it in the browser's history. */
export function usePaging(name: PageParam = 'page'): Paging {
  const [pageParam] = useParam(name)
  const earlierByList = history.state as Partial<Record<PageParam, string[]>> | null
  return pagingAt(pageParam, earlierByList?.[name] ?? [], (next, earlier) => pushParam(name, next, { ...earlierByList, [name]: earlier }))
}

/** Pages a list that has no address, such as one in a dialog. It returns to the first page when `resetKey` changes. */
export function useLocalPaging(resetKey: string): Paging {
  const start = { resetKey, pageParam: '', earlier: [] as string[] }
  const [state, setState] = useState(start)
  if (state.resetKey !== resetKey) setState(start)
  return pagingAt(state.pageParam, state.earlier, (pageParam, earlier) => setState({ resetKey, pageParam, earlier }))
}

interface Connection {
  pageInfo: { hasNextPage: boolean; endCursor?: string | null }
  totalCount?: number
}

export function Pager({ paging, connection: { pageInfo, totalCount } }: { paging: Paging; connection: Connection }) {
  const bar = useRef<HTMLDivElement>(null)
  if (paging.page === 1 && !pageInfo.hasNextPage) return null

  function turn(go: () => void) {
    go()
    const list = bar.current?.parentElement
    if (list && list.getBoundingClientRect().top < 0) list.scrollIntoView()
  }
  return (
    <div ref={bar} className="pager">
      <span className="muted small">
        Page {paging.page}
        {totalCount !== undefined && ` · ${formatCount(totalCount)} in all`}
      </span>
      <Button small disabled={paging.page === 1} onClick={() => turn(paging.previous)}>
        {paging.knowsPrevious ? 'Previous' : 'First'}
      </Button>
      <Button small disabled={!pageInfo.hasNextPage} onClick={() => turn(() => pageInfo.endCursor && paging.next(pageInfo.endCursor))}>
        Next
      </Button>
    </div>
  )
}
