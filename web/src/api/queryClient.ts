import { mutationOptions, notifyManager, QueryClient, queryOptions, type QueryFilters } from '@tanstack/react-query'
import { request, type ApiError, type Operation } from './client'
import { credential } from './credential'
import type { Topic } from './schema.generated'

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: ApiError
    queryMeta: { topics: Topic[] }
  }
}

// The default waits for a timer, during which a button that has sent its mutation could be pressed again.
notifyManager.setScheduler(queueMicrotask)

const defaults = {
  // The server may be on this machine, so a request is sent even when the browser says that it is offline.
  networkMode: 'always',
  // An answer is dropped when its screen closes: a screen must never open with an old stock, balance or server time.
  gcTime: 0,
} as const

export const queryClient = new QueryClient({
  defaultOptions: {
    mutations: defaults,
    queries: {
      ...defaults,
      // Sharing copies objects, which would spoil the long numbers that `parseExactly` keeps.
      structuralSharing: false,
      // A server that does not answer at all is not retried here: `ConnectionBanner` waits for it, and then refreshes every query.
      retry: (_, error) => error.code === 'UNAVAILABLE',
      retryDelay: (failures) => Math.min(1000 * 2 ** failures, 10_000),
    },
  },
})

// One key must never see what was loaded with another.
credential.subscribe(() => queryClient.clear())

/** The first part of the key of each query that is kept up to date. */
const refreshable = 'refreshable'

/** Makes a query's next answer from its last, with less work than running it again. It returns nothing if it cannot. */
export type Update<Data> = (last: Data, signal: AbortSignal) => Promise<Data | undefined>

/** A query that is kept up to date. Its variables are JSON text, so that React can compare them. */
export function queryFor<Data, Variables>(operation: Operation<Data, Variables>, variables: string, update?: Update<Data>) {
  return queryOptions({
    queryKey: [refreshable, operation.text, variables],
    queryFn: async ({ signal, client, queryKey }): Promise<Data> => {
      const last = client.getQueryData<Data>(queryKey)
      const updated = last && update ? await update(last, signal) : undefined
      return updated ?? request(operation, JSON.parse(variables) as Variables, { signal })
    },
    meta: { topics: operation.topics },
    // Changes to keys, webhooks and other channels are not announced, so a tab catches up when it is shown again.
    refetchOnWindowFocus: true,
  })
}

/** A mutation that refreshes the queries of its topics. It does so after a refusal too, which often means that the screen is out of date. */
export function mutationFor<Data, Variables>(operation: Operation<Data, Variables>) {
  return mutationOptions({
    mutationFn: (variables: Variables) => request(operation, variables),
    onSuccess: () => refreshTopics([...operation.topics, 'AUDIT_LOG']),
  })
}

/** Starts the matching queries again, without waiting for their answers. */
export async function refresh(filters: QueryFilters) {
  // Invalidating alone would keep a query's first request, although the server may have answered it before the change.
  await queryClient.cancelQueries(filters)
  void queryClient.invalidateQueries(filters)
}

/** Starts the queries again that read one of these topics. */
export function refreshTopics(changed: Topic[]) {
  return refresh({ predicate: ({ meta }) => changed.some((topic) => meta?.topics.includes(topic)) })
}

/** For when anything may have changed, such as after a lost connection. */
export function refreshAll() {
  void refresh({ queryKey: [refreshable] })
}
