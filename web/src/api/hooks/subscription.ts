import { useEffect, useRef, useState } from 'react'
import type { Operation } from '../client'
import { listen, socket } from '../socket'

const resubscribeDelay = 5000

/** Follows a subscription, unless its variables are null. It starts again if the server ends it. */
export function useSubscription<Data, Variables>(
  operation: Operation<Data, Variables>,
  given: NoInfer<Variables> | null,
  onData: (data: Data) => void,
) {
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
