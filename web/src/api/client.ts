import { credential, forgetKey } from './credential'
import { parseExactly } from './json'
import type { Topic } from './schema.generated'
import { Store } from './store'

export interface Operation<Data, Variables> {
  text: string
  /** What a query reads, or what a mutation can change. */
  topics: Topic[]
  /** Never set. It only carries the generated types. */
  types?: (variables: Variables) => Data
}

interface Problem {
  message: string
  extensions?: { code?: string }
}

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message)
  }
}

export function asApiError(error: unknown): ApiError {
  return error instanceof ApiError ? error : new ApiError('INTERNAL', error instanceof Error ? error.message : String(error))
}

/** Whether the last request got no answer from the server. */
export const unreachable = new Store(false)

export async function authorizedFetch(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers)
  const key = credential.get()
  if (key && !headers.has('Authorization')) headers.set('Authorization', `Bearer ${key}`)
  // Authors see their own words, whatever language the browser prefers.
  if (!headers.has('Accept-Language')) headers.set('Accept-Language', '*')
  try {
    return await fetch(path, { ...init, headers })
  } catch (error) {
    if (init.signal?.aborted) throw error
    throw markUnreachable()
  }
}

function markUnreachable() {
  unreachable.set(true)
  return new ApiError('UNREACHABLE', 'The server did not answer. Check that it is running and that you are online.')
}

interface RequestOptions {
  signal?: AbortSignal
  path?: string
  key?: string
}

export async function request<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: Variables,
  options: RequestOptions = {},
): Promise<Data> {
  const key = credential.get()
  const response = await authorizedFetch(options.path ?? '/graphql', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(options.key && { Authorization: `Bearer ${options.key}` }) },
    body: JSON.stringify({ query: operation.text, variables }),
    signal: options.signal,
  })
  const { data, errors: [problem] = [] } = await readAnswer<Data>(response, options.signal)
  if (!problem) {
    if (data) return data
    // The answer is not GraphQL, so it came from a proxy.
    throw response.status >= 500 ? markUnreachable() : new ApiError('INTERNAL', `The request was refused with status ${response.status}.`)
  }
  const error = new ApiError(problem.extensions?.code ?? 'INTERNAL', problem.message)
  if (error.code === 'UNAUTHENTICATED' && !options.key && key === credential.get()) {
    forgetKey('That key does not work on this server: it may have been revoked. Sign in with another.')
  }
  throw error
}

/** Calls a route that is not GraphQL but refuses in the same form, and throws its refusal. */
export async function fetchOk(path: string, init?: RequestInit): Promise<Response> {
  const response = await authorizedFetch(path, init)
  if (!response.ok) throw await errorOf(response)
  return response
}

/** Returns the error of a route that is not GraphQL, but refuses in the same form. */
export async function errorOf(response: Response): Promise<ApiError> {
  const { errors: [problem] = [] } = await readAnswer(response)
  return new ApiError(
    problem?.extensions?.code ?? 'INTERNAL',
    problem?.message ?? `The request was refused with status ${response.status}.`,
  )
}

/** Reads a GraphQL answer, whatever its status. It is empty if the body is something else. */
async function readAnswer<Data>(response: Response, signal?: AbortSignal): Promise<{ data?: Data | null; errors?: Problem[] }> {
  const text = await response.text().catch((error: unknown) => {
    throw signal?.aborted ? error : markUnreachable()
  })
  try {
    return { ...(parseExactly(text) as object) }
  } catch {
    return {}
  }
}
