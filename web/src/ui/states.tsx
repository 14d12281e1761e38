import type { ReactNode } from 'react'
import type { Query } from '@/api/hooks'
import { Button, type Tone } from './controls'

export function Loading() {
  return <div className="loading" role="status"><span className="spinner" /> Loading…</div>
}

export function Empty({ title, action, children }: { title: string; action?: ReactNode; children?: ReactNode }) {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <div className="muted">{children}</div>}
      {action}
    </div>
  )
}

export function Notice({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>{children}</div>
}

export function ErrorNotice({ error, retry }: { error: { message: string } | null | undefined; retry?: () => void }) {
  if (!error) return null
  return (
    <Notice tone="bad">
      <div className="spread">
        <span className="sentence">{error.message}</span>
        {retry && <Button small onClick={retry}>Try again</Button>}
      </div>
    </Notice>
  )
}

/** Shows a query's data, or else that it is loading or why it failed. */
export function Loaded<Data>({ query, children }: { query: Query<Data>; children: (data: Data) => ReactNode }) {
  const { data, error, refetch } = query
  if (data === undefined) return error ? <ErrorNotice error={error} retry={refetch} /> : <Loading />
  return (
    <>
      {error?.code !== 'UNREACHABLE' && <ErrorNotice error={error} retry={refetch} />}
      {children(data)}
    </>
  )
}
