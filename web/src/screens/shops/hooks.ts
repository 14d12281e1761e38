import { useEffect, useRef, useState } from 'react'
import type { Query } from '@/api/hooks'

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

/** Runs `action` when `value` changes, but not for its first value. */
export function useOnChange(value: string, action: () => void) {
  const seen = useRef(value)
  useEffect(() => {
    if (seen.current === value) return
    seen.current = value
    action()
  })
}
