import { useEffect } from 'react'
import { ApiError, refreshAll, request, unreachable } from '@/api/client'
import { disconnected } from '@/api/socket'
import { useStore } from '@/api/store'
import { SessionDocument } from './shell.generated'

const probeInterval = 2000

async function probe() {
  const error: unknown = await request(SessionDocument, {}).then(() => null, (failure: unknown) => failure)
  if (error instanceof ApiError && error.code === 'UNREACHABLE') return
  // A socket also closes when its key is revoked; running the queries again finds that out.
  if (!unreachable.get() && !error) return
  unreachable.set(false)
  refreshAll()
}

export function ConnectionBanner() {
  const silent = useStore(unreachable)
  const lost = useStore(disconnected) || silent
  useEffect(() => {
    if (!lost) return
    const timer = setInterval(probe, probeInterval)
    return () => clearInterval(timer)
  }, [lost])

  return (
    <div role="status">
      {lost && (
        <div className="connection">
          <span className="spinner" /> Connection lost. What you see may be out of date. Reconnecting…
        </div>
      )}
    </div>
  )
}
