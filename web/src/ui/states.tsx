import type { ReactNode } from 'react'
import type { Query } from '@/api/hooks'
import { pageParams, setParams } from '@/shell/navigation'
import { Button, type Tone } from './controls'
import { Message } from './text'

export function Loading() {
  return (
    <div className="loading" role="status">
      <span className="spinner" /> Loading…
    </div>
  )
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
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      {children}
    </div>
  )
}

export function ErrorNotice({ error, retry }: { error: { message: string } | null | undefined; retry?: () => void }) {
  if (!error) return null
  return (
    <Notice tone="bad">
      <div className="spread">
        <Message text={error.message} />
        {retry && (
          <Button small onClick={retry}>
            Try again
          </Button>
        )}
      </div>
    </Notice>
  )
}

/** Says why a query failed. An outage needs no button, since the query is being tried again. */
function Failure({ query: { data, error, refetch } }: { query: Query<unknown> }) {
  if (error?.code === 'UNREACHABLE') {
    return data === undefined && <Empty title="The server does not answer">This will load as soon as it does.</Empty>
  }
  if (error?.code === 'BAD_USER_INPUT' && pageParams().length > 0) {
    return (
      <Empty title="This list has no such page" action={<Button onClick={() => setParams({})}>First page</Button>}>
        The address may have been cut short.
      </Empty>
    )
  }
  if (error?.code !== 'UNAVAILABLE') return <ErrorNotice error={error} retry={refetch} />
  return (
    <div className="notice warn" role="alert">
      <Message text={error.message} />
      <p>{data !== undefined && 'What you see may be out of date. '}Trying again…</p>
    </div>
  )
}

/** Shows a query's data, or else that it is loading or why it failed. */
export function Loaded<Data>({ query, children }: { query: Query<Data>; children: (data: Data) => ReactNode }) {
  const { data, error } = query
  if (data === undefined) return error ? <Failure query={query} /> : <Loading />
  return (
    <>
      <Failure query={query} />
      {children(data)}
    </>
  )
}
