import { useCallback, useEffect, useRef, useState } from 'react'
import { ApiError, asApiError, freshness, refreshAll, request, type Operation } from './client'
import { listen, socket } from './socket'
import { useStore } from './store'

export interface Query<Data> {
  data: Data | undefined
  error: ApiError | undefined
  loading: boolean
  refetch: () => void
}

interface Answer<Data> {
  asked: string
  variables: string
  data?: Data
  error?: ApiError
}

/** Runs a query, unless its variables are null. The last answer stays until the next has come. */
export function useQuery<Data, Variables>(operation: Operation<Data, Variables>, given: NoInfer<Variables> | null): Query<Data> {
  const variables = JSON.stringify(given)
  const [attempt, setAttempt] = useState(0)
  const asked = `${useStore(freshness)} ${attempt} ${variables}`
  const [answer, setAnswer] = useState<Answer<Data>>()

  useEffect(() => {
    if (variables === 'null') return
    const abort = new AbortController()
    request(operation, JSON.parse(variables) as Variables, { signal: abort.signal }).then(
      (data) => abort.signal.aborted || setAnswer({ asked, variables, data }),
      (error: unknown) =>
        abort.signal.aborted ||
        setAnswer((last) => ({ asked, variables, error: asApiError(error), data: last?.variables === variables ? last.data : undefined })),
    )
    return () => abort.abort()
  }, [operation, variables, asked])

  const refetch = useCallback(() => setAttempt((count) => count + 1), [])
  if (given === null) return { data: undefined, error: undefined, loading: false, refetch }
  const loading = answer?.asked !== asked
  return { data: answer?.data, error: loading ? undefined : answer.error, loading, refetch }
}

type Refusable = { userErrors?: { code?: string; message: string }[] } | null

function refusalIn(data: object): ApiError | undefined {
  const [first] = (Object.values(data) as Refusable[]).flatMap((payload) => payload?.userErrors ?? [])
  return first && new ApiError(first.code ?? 'REFUSED', first.message)
}

/** Whether a mutation was answered, and not refused. */
export function ok<Data extends object>(data: Data | undefined): boolean {
  return data !== undefined && !refusalIn(data)
}

export interface Mutation<Data, Variables> {
  /** Never throws. A refusal still gives data, so test the result with `ok`. */
  run: (variables: Variables) => Promise<Data | undefined>
  pending: boolean
  error: ApiError | undefined
  reset: () => void
}

/** Prepares a mutation. Afterwards every query on screen runs again, unless `refresh` is false. */
export function useMutation<Data extends object, Variables>(operation: Operation<Data, Variables>, { refresh = true } = {}): Mutation<Data, Variables> {
  const [state, setState] = useState<{ pending: boolean; error?: ApiError }>({ pending: false })
  const run = useCallback(
    async (variables: Variables) => {
      setState({ pending: true })
      try {
        const data = await request(operation, variables)
        setState({ pending: false, error: refusalIn(data) })
        if (refresh) refreshAll()
        return data
      } catch (error) {
        setState({ pending: false, error: asApiError(error) })
        return undefined
      }
    },
    [operation, refresh],
  )
  const reset = useCallback(() => setState({ pending: false }), [])
  return { run, pending: state.pending, error: state.error, reset }
}

const resubscribeDelay = 5000

/** Follows a subscription, unless its variables are null. It starts again if the server ends it. */
export function useSubscription<Data, Variables>(operation: Operation<Data, Variables>, given: NoInfer<Variables> | null, onData: (data: Data) => void) {
  const variables = JSON.stringify(given)
  const latest = useRef(onData)
  useEffect(() => {
    latest.current = onData
  })
  const [attempt, setAttempt] = useState(0)

  useEffect(() => {
    if (variables === 'null') return
    let active = true
    let timer: number | undefined
    const again = () => {
      if (active) timer = window.setTimeout(() => setAttempt(attempt + 1), resubscribeDelay)
    }
    const release = listen()
    const stop = socket().subscribe<Data>(
      { query: operation.text, variables: JSON.parse(variables) as Record<string, unknown> },
      { next: ({ data }) => active && data && latest.current(data), error: again, complete: again },
    )
    return () => {
      active = false
      clearTimeout(timer)
      stop()
      release()
    }
  }, [operation, variables, attempt])
}

export interface Paging {
  after: string | null
  page: number
  next: (cursor: string) => void
  previous: () => void
}

/** Remembers the cursors of the pages seen, and returns to the first when `resetKey` changes. */
export function usePaging(resetKey = ''): Paging {
  const [state, setState] = useState({ resetKey, cursors: [] as string[] })
  if (state.resetKey !== resetKey) setState({ resetKey, cursors: [] })
  const cursors = state.resetKey === resetKey ? state.cursors : []
  return {
    after: cursors.at(-1) ?? null,
    page: cursors.length + 1,
    next: (cursor) => cursors.includes(cursor) || setState({ resetKey, cursors: [...cursors, cursor] }),
    previous: () => setState({ resetKey, cursors: cursors.slice(0, -1) }),
  }
}

export function useDebounced<T>(value: T, delay = 250): T {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delay)
    return () => clearTimeout(timer)
  }, [value, delay])
  return settled
}
