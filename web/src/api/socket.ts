import { createClient, type Client } from 'graphql-ws'
import { unreachable } from './client'
import { credential } from './credential'
import { refreshAll } from './queryClient'
import { Store } from './store'

const pingInterval = 10_000
const pongTimeout = 8_000

/** Whether the websocket has closed, or could not be opened, while a subscription needs it. */
export const disconnected = new Store(false)

let client: Client | undefined

credential.subscribe(() => {
  void Promise.resolve(client?.dispose()).catch(() => undefined)
  client = undefined
  disconnected.set(false)
})

/** The one websocket of the signed-in key. It reconnects for as long as anything is subscribed. */
export function socket(): Client {
  return (client ??= connect())
}

function connect(): Client {
  let overdue: number | undefined
  const created = createClient({
    url: `${location.origin.replace(/^http/, 'ws')}/graphql`,
    connectionParams: { Authorization: `Bearer ${credential.get()}` },
    lazyCloseTimeout: 30_000,
    keepAlive: pingInterval,
    retryAttempts: Infinity,
    shouldRetry: () => true,
    retryWait: (retries) => new Promise((resolve) => setTimeout(resolve, Math.min(500 * 2 ** retries, 5000) * (0.5 + Math.random() / 2))),
    on: {
      connected() {
        if (!disconnected.get()) return
        disconnected.set(false)
        unreachable.set(false)
        refreshAll()
      },
      closed() {
        clearTimeout(overdue)
        if (client === created && listeners > 0) disconnected.set(true)
      },
      // A broken network does not close the socket, so it shows only as a ping that gets no pong.
      ping(received) {
        if (!received) overdue = window.setTimeout(() => created.terminate(), pongTimeout)
      },
      pong(received) {
        if (received) clearTimeout(overdue)
      },
    },
  })
  return created
}

let listeners = 0

/** Counts a subscription until the returned function is called. A closed socket is a lost connection only while one is counted. */
export function listen(): () => void {
  listeners++
  return () => {
    listeners--
    // Checked later, since the next screen may be about to subscribe.
    setTimeout(() => {
      if (listeners === 0) disconnected.set(false)
    })
  }
}
