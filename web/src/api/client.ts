import { credential, signOut } from './credential'
import { parseExactly } from './json'
import { Store } from './store'

/** An operation's text. `types` is never set: it carries the generated types. */
export interface Operation<Data, Variables> {
  text: string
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

  static from({ message, extensions }: Problem) {
    // The dashboard sees to idempotency keys itself, so that advice is not for its reader.
    return new ApiError(extensions?.code ?? 'INTERNAL', message.replace(/, with the same idempotency key.*/, ''))
  }
}

export function asApiError(error: unknown): ApiError {
  return error instanceof ApiError ? error : new ApiError('INTERNAL', error instanceof Error ? error.message : String(error))
}

/** Whether the last request got no answer from the server. */
export const unreachable = new Store(false)

/** Rises whenever what is on screen may be out of date. Every query follows it. */
export const freshness = new Store(0)

export function refreshAll() {
  freshness.set(freshness.get() + 1)
}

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
    throw lost()
  }
}

function lost() {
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
  const { data, errors: [problem] = [] } = await answerIn<Data>(response, options.signal)
  if (!problem) {
    if (data) return data
    // A proxy answered in the server's place.
    throw response.status >= 500 ? lost() : new ApiError('INTERNAL', `The request was refused with status ${response.status}.`)
  }
  const error = ApiError.from(problem)
  if (error.code === 'UNAUTHENTICATED' && !options.key && key === credential.get()) {
    signOut('That key does not work on this server: it may have been revoked. Sign in with another.')
  }
  throw error
}

/** Reads a GraphQL answer, whatever its status. It is empty if the body is something else. */
async function answerIn<Data>(response: Response, signal?: AbortSignal): Promise<{ data?: Data | null; errors?: Problem[] }> {
  const text = await response.text().catch((error: unknown) => {
    throw signal?.aborted ? error : lost()
  })
  try {
    return { ...(parseExactly(text) as object) }
  } catch {
    return {}
  }
}
