import * as tanstack from '@tanstack/react-query'
import { useRef } from 'react'
import { ApiError, type Operation } from '../client'
import { mutationFor } from '../queryClient'

type Refusable = { userErrors?: { code?: string; message: string }[] } | null

function refusalIn(data: object): ApiError | undefined {
  const [first] = (Object.values(data) as Refusable[]).flatMap((payload) => payload?.userErrors ?? [])
  return first && new ApiError(first.code ?? 'REFUSED', first.message)
}

/** Whether a mutation was answered, and not refused. */
export function ok<Data extends object>(data: Data | undefined): boolean {
  return data !== undefined && !refusalIn(data)
}

interface Mutation<Data, Variables> {
  /** Never throws. A refusal still gives data, so test the result with `ok`. */
  run: (variables: Variables) => Promise<Data | undefined>
  pending: boolean
  error: ApiError | undefined
  reset: () => void
}

/** Prepares a mutation. Afterwards the queries on screen that read what it changes run again. */
export function useMutation<Data extends object, Variables>(operation: Operation<Data, Variables>): Mutation<Data, Variables> {
  const { mutateAsync, data, error, isPending, reset } = tanstack.useMutation(mutationFor(operation))
  return {
    run: (variables) => mutateAsync(variables).catch(() => undefined),
    pending: isPending,
    error: error ?? (data && refusalIn(data)),
    reset,
  }
}

/**
 * Sends a change under an idempotency key. The same input keeps its key until an answer arrives,
 * so that trying again after a lost connection does nothing twice.
 */
export function useIdempotent() {
  const unanswered = useRef<{ input: string; key: string }>(null)
  return async <Answer>(input: unknown, send: (key: string) => Promise<Answer | undefined>) => {
    const text = JSON.stringify(input)
    if (unanswered.current?.input !== text) unanswered.current = { input: text, key: randomKey() }
    const answer = await send(unanswered.current.key)
    if (answer) unanswered.current = null
    return answer
  }
}

// crypto.randomUUID is missing on plain HTTP.
function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(16).padStart(8, '0')).join('')
}
