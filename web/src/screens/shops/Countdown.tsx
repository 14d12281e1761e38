import { useEffect, useState } from 'react'

/** Counts down by the server's clock, since the browser's may be wrong. */
export function Countdown({ until, serverTime }: { until: string; serverTime: string }) {
  return <Ticking key={serverTime} milliseconds={Date.parse(until) - Date.parse(serverTime)} until={until} />
}

function Ticking({ milliseconds, until }: { milliseconds: number; until: string }) {
  const [elapsed, setElapsed] = useState(0)
  useEffect(() => {
    const start = Date.now()
    const timer = setInterval(() => setElapsed(Date.now() - start), 1000)
    return () => clearInterval(timer)
  }, [])
  return (
    <time role="timer" className="figures" dateTime={until} title={new Date(until).toLocaleString()}>
      {remaining(Math.ceil((milliseconds - elapsed) / 1000))}
    </time>
  )
}

function remaining(seconds: number): string {
  if (seconds <= 0) return 'Due now'
  const days = Math.floor(seconds / 86_400)
  const [hours, minutes, rest] = new Date(seconds * 1000).toISOString().slice(11, 19).split(':')
  return days > 0 ? `${days}d ${hours}h ${minutes}m` : `${Number(hours)}h ${minutes}m ${rest}s`
}
