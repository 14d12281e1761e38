import { useEffect } from 'react'
import { ApiError, request, unreachable } from '@/api/client'
import { refreshAll } from '@/api/queryClient'
import { disconnected } from '@/api/socket'
import { useStore } from '@/api/store'
import { SessionDocument } from './shell.generated'

const probeInterval = 2000

const reloadedAt = 'lorekeep.reloaded'
const reloadInterval = 30_000

// A browser never asks again for a module that failed to load, so only a reload brings that screen back.
let missingCode = false
addEventListener('vite:preloadError', () => {
  missingCode = true
  unreachable.set(true)
})

function reloadOnce() {
  if (Date.now() - Number(sessionStorage.getItem(reloadedAt)) < reloadInterval) return
  sessionStorage.setItem(reloadedAt, String(Date.now()))
  location.reload()
}

unreachable.subscribe(() => {
  if (!missingCode || unreachable.get()) return
  missingCode = false
  reloadOnce()
})

/** Asks whether the server answers. A socket also closes when its key is revoked, and then this request signs out. */
async function probe() {
  const error: unknown = await request(SessionDocument, {}).then(
    () => null,
    (failure: unknown) => failure,
  )
  const noAnswer = error instanceof ApiError && error.code === 'UNREACHABLE'
  if (noAnswer || !unreachable.get()) return
  unreachable.set(false)
  refreshAll()
}

export function ConnectionBanner() {
  const noAnswer = useStore(unreachable)
  const lost = useStore(disconnected) || noAnswer
  useEffect(() => {
    if (!lost) return
    // Probe at once, to learn whether the whole server is gone or only the websocket.
    if (!unreachable.get()) void probe()
    const timer = setInterval(probe, probeInterval)
    return () => clearInterval(timer)
  }, [lost])

  return (
    <div role="status">
      {lost && (
        <div className="connection">
          <span className="spinner" /> {noAnswer ? 'Connection lost.' : 'Live updates are not arriving.'} What you see may be out of date.
          Reconnecting…
        </div>
      )}
    </div>
  )
}
