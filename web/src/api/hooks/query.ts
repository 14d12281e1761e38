import * as tanstack from '@tanstack/react-query'
import { useCallback, useEffect, useState } from 'react'
import { request, type ApiError, type Operation } from '../client'
import { queryFor, refresh, type Update } from '../queryClient'

export interface Query<Data> {
  data: Data | undefined
  error: ApiError | undefined
  loading: boolean
  refetch: () => void
}

interface Options<Data> {
  /** Runs the query again after so many milliseconds, for changes that the server does not announce. A hidden tab does not poll. */
  pollInterval?: number
  update?: Update<Data>
}

/**
 * Runs a query, unless its variables are null. When they change, the last answer stays until the next has come.
 * While the server says that something is unavailable, such as its database, the query has that error and is retried.
 */
export function useQuery<Data, Variables>(
  operation: Operation<Data, Variables>,
  given: NoInfer<Variables> | null,
  { pollInterval, update }: Options<NoInfer<Data>> = {},
): Query<Data> {
  const variables = JSON.stringify(given)
  const { data, failureReason, isFetching, isPlaceholderData } = tanstack.useQuery({
    ...queryFor(operation, variables, update),
    enabled: given !== null,
    placeholderData: tanstack.keepPreviousData,
    refetchInterval: ({ state }) => state.status === 'success' && (pollInterval ?? false),
  })
  const refetch = useCallback(() => void refresh({ queryKey: queryFor(operation, variables).queryKey }), [operation, variables])

  if (given === null) return { data: undefined, error: undefined, loading: false, refetch }
  if (failureReason) return { data: isPlaceholderData ? undefined : data, error: failureReason, loading: false, refetch }
  return { data, error: undefined, loading: isFetching, refetch }
}

/** Returns a function that runs a query again: once for a whole burst of calls, and never while the query is loading. */
export function useThrottledRefetch({ loading, refetch }: Query<unknown>, milliseconds: number) {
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

/** Prepares work that is not one GraphQL operation, such as a download. */
export function useTask<Input = void>(work: (input: Input) => Promise<void>) {
  const { mutate, error, isPending } = tanstack.useMutation({ mutationFn: work })
  return { run: mutate, error: error ?? undefined, pending: isPending }
}

/** Prepares a query that is costly for the server, and so runs only when `run` is called. */
export function useManualQuery<Data, Variables>(operation: Operation<Data, Variables>) {
  const { mutate, data, error, isPending } = tanstack.useMutation({ mutationFn: (variables: Variables) => request(operation, variables) })
  return { run: mutate, data, error, pending: isPending }
}
