import { Client, fetchExchange, subscriptionExchange, type AnyVariables, type DocumentInput, type OperationResult } from '@urql/core'
import { initGraphQLTada } from 'gql.tada'
import { createClient } from 'graphql-ws'
import type { introspection } from './graphql-env'

/** Parses an operation. TypeScript knows its variables and its result from the schema. */
export const graphql = initGraphQLTada<{
  introspection: introspection
  scalars: { ID: string; JSON: unknown; Locale: string; Long: number; Money: string; DateTime: string }
}>()

export const setting = 'tidewrack'

const url = new URL('/graphql', location.href).href

// A real game gets the token from its own backend. The demo puts one in the link's fragment, which reaches no server.
const linkedToken = new URLSearchParams(location.hash.slice(1)).get('token')
if (linkedToken) {
  sessionStorage.setItem('token', linkedToken)
  history.replaceState(null, '', location.pathname)
}
export const token = sessionStorage.getItem('token')
const headers: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {}

const socket = createClient({
  url: url.replace(/^http/, 'ws'),
  connectionParams: headers,
  retryAttempts: Infinity,
  shouldRetry: () => true,
})

// There is no cache: the page reads again whenever a subscription or a mutation says that something has changed.
export const client = new Client({
  url,
  fetchOptions: { headers },
  preferGetMethod: false,
  exchanges: [
    fetchExchange,
    subscriptionExchange({
      forwardSubscription: ({ query = '', variables }) => ({
        subscribe: (sink) => ({ unsubscribe: socket.subscribe({ query, variables }, sink) }),
      }),
    }),
  ],
})

function dataOf<Data>({ data, error }: OperationResult<Data>): Data {
  const [problem] = error?.graphQLErrors ?? []
  if (problem?.extensions.code === 'UNAUTHENTICATED') document.getElementById('sign-in')?.removeAttribute('hidden')
  if (error || !data) throw new Error(problem?.message ?? 'The server did not answer.')
  return data
}

export async function query<Data, Variables extends AnyVariables>(operation: DocumentInput<Data, Variables>, variables: Variables) {
  return dataOf(await client.query(operation, variables))
}

/** Runs a mutation. A refusal, such as too little money, comes as `userErrors` in the player's language, and is thrown. */
export async function mutate<Data extends Record<string, { userErrors: { message: string }[] }>, Variables extends AnyVariables>(
  operation: DocumentInput<Data, Variables>,
  variables: Variables,
) {
  const data = dataOf(await client.mutation(operation, variables))
  const [refusal] = Object.values(data).flatMap((payload) => payload.userErrors)
  if (refusal) throw new Error(refusal.message)
  return data
}

/** Makes the idempotency key of one click. To retry a request that got no answer, send the same key again. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-')
