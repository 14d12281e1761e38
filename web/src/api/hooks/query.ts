import { useCallback, useEffect, useState } from 'react'
import { asApiError, freshness, request, type ApiError, type Operation } from '../client'
import { useStore } from '../store'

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

const firstRetryDelay = 1000
const longestRetryDelay = 10_000

/**
 * Runs a query, unless its variables are null. The last answer stays until the next has come.
 * While the server says that something is unavailable, such as its database, it keeps asking.
 */
export function useQuery<Data, Variables>(operation: Operation<Data, Variables>, given: NoInfer<Variables> | null): Query<Data> {
  const variables = JSON.stringify(given)
  const [attempt, setAttempt] = useState(0)
  const asked = `${useStore(freshness)} ${attempt} ${variables}`
  const [answer, setAnswer] = useState<Answer<Data>>()

  useEffect(() => {
    if (variables === 'null') return
    const abort = new AbortController()
    const { signal } = abort
    let retry: number | undefined
    async function ask(retryDelay: number) {
      try {
        const data = await request(operation, JSON.parse(variables) as Variables, { signal })
        if (!signal.aborted) setAnswer({ asked, variables, data })
      } catch (failure) {
        if (signal.aborted) return
        const error = asApiError(failure)
        setAnswer((last) => ({ asked, variables, error, data: last?.variables === variables ? last.data : undefined }))
        if (error.code === 'UNAVAILABLE') retry = window.setTimeout(() => ask(Math.min(2 * retryDelay, longestRetryDelay)), retryDelay)
      }
    }
    void ask(firstRetryDelay)
    return () => {
      abort.abort()
      clearTimeout(retry)
    }
  }, [operation, variables, asked])

  const refetch = useCallback(() => setAttempt((count) => count + 1), [])
  if (given === null) return { data: undefined, error: undefined, loading: false, refetch }
  const loading = answer?.asked !== asked
  return { data: answer?.data, error: loading ? undefined : answer.error, loading, refetch }
}

/** Runs a query again at an interval, for what the server does not announce. A hidden tab and a failed query wait. */
export function usePolling({ data, error, loading, refetch }: Query<unknown>, milliseconds: number) {
  const answered = data !== undefined && !error && !loading
  useEffect(() => {
    if (!answered) return
    const timer = setTimeout(() => document.hidden || refetch(), milliseconds)
    return () => clearTimeout(timer)
  }, [answered, data, refetch, milliseconds])
}

/** Returns a trigger that runs a query again, once for a whole burst of events, and never while its last run is under way. */
export function useRefresh({ loading, refetch }: Query<unknown>, milliseconds: number) {
  const [due, setDue] = useState(false)
  useEffect(() => {
    if (!due || loading) return
    const timer = setTimeout(() => {
      setDue(false)
      refetch()
    }, milliseconds)
    return () => clearTimeout(timer)
  }, [due, loading, refetch, milliseconds])
  return () => setDue(true)
}

interface Inquiry<Data, Variables> {
  ask: (variables: Variables) => Promise<void>
  data?: Data
  error?: ApiError
  pending?: boolean
}

/** Prepares a query that costs the server too much to run unasked. */
export function useInquiry<Data, Variables>(operation: Operation<Data, Variables>): Inquiry<Data, Variables> {
  const [state, setState] = useState<Omit<Inquiry<Data, Variables>, 'ask'>>({})
  async function ask(variables: Variables) {
    setState({ pending: true })
    try {
      setState({ data: await request(operation, variables) })
    } catch (error) {
      setState({ error: asApiError(error) })
    }
  }
  return { ...state, ask }
}
