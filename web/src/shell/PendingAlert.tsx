import { useLocation } from 'wouter'
import { useQuery } from '@/api/hooks'
import { Notice, plural, Time } from '@/ui'
import { Link } from './navigation'
import { OldestPendingTradeDocument } from './shell.generated'
import { useWorld } from './world'

const pollInterval = 30_000
const usualWait = 60_000

/** How many trades are pending, and since when, if the game is slow to answer the oldest; else null. */
export function useOverdueTrades() {
  const query = useQuery(OldestPendingTradeDocument, useWorld(), { pollInterval })
  const pending = query.data?.setting?.pendingTrades
  const oldest = pending?.nodes[0]
  if (!query.data || !oldest) return null
  const waited = Date.parse(query.data.server.time) - Date.parse(oldest.createdAt)
  return oldest.failedAttempts > 0 || waited > usualWait ? { count: pending.totalCount, since: oldest.createdAt } : null
}

/** Tells an operator that the game leaves trades unanswered. The Trades screen has a count on its tab instead. */
export function PendingAlert() {
  const [path] = useLocation()
  const overdue = useOverdueTrades()
  if (!overdue || path.startsWith('/trades')) return null
  return (
    <div className="page-alert">
      <Notice tone="warn">
        The game has not answered {plural(overdue.count, 'trade')} since <Time value={overdue.since} />.{' '}
        <Link href="/trades/pending">See what is pending</Link>
      </Notice>
    </div>
  )
}
