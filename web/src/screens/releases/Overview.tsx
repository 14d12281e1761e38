import { useState } from 'react'
import { ok, useMutation, useQuery } from '@/api/hooks'
import { Link } from '@/shell/navigation'
import { useCan } from '@/shell/session'
import { liveChannel, useWorld, worldHref } from '@/shell/world'
import { Badge, Button, Card, ErrorNotice, Hash, Loaded, Pager, Table, Time, toast, usePaging, words, type Paging } from '@/ui'
import { MoveDialog, type Move } from './MoveDialog'
import {
  CancelScheduledReleaseDocument,
  ReleaseOverviewDocument,
  type ScheduledFragment,
  type ReleaseOverviewQuery,
} from './releases.generated'

type Setting = NonNullable<ReleaseOverviewQuery['setting']>

interface Props {
  setting: Setting
  /** Absent for a key that may not release. */
  start?: (move: Move) => void
}

export function Overview() {
  const world = useWorld()
  const paging = usePaging()
  const query = useQuery(ReleaseOverviewDocument, { ...world, after: paging.after })
  const [move, setMove] = useState<Move>()
  const start = useCan()('AUTHOR') ? setMove : undefined
  return (
    <Loaded query={query}>
      {({ setting }) =>
        setting && (
          <>
            <Channels setting={setting} start={start} />
            <ScheduledReleases scheduled={setting.scheduledReleases.nodes} editable={!!start} />
            <History setting={setting} start={start} paging={paging} />
            {move && (
              <MoveDialog
                move={move}
                revisionOf={new Map(setting.channels.map(({ channel, release }) => [channel, release.revision.hash]))}
                scheduled={setting.scheduledReleases.nodes}
                onClose={() => setMove(undefined)}
              />
            )}
          </>
        )
      }
    </Loaded>
  )
}

function Channels({ setting, start }: Props) {
  const world = useWorld()
  return (
    <div className="grid">
      {setting.channels.map(({ channel, release: { id, revision, releasedAt, actor } }) => {
        const target = channel === liveChannel ? '' : liveChannel
        return (
          <section
            key={channel}
            className="card card-body channel"
            data-current={channel === world.channel}
            aria-label={`Channel ${channel}`}
          >
            <div className="spread">
              <h2>
                <Link href={worldHref({ ...world, channel }, '/releases')}>{channel}</Link>
              </h2>
              <Hash value={revision.hash} />
            </div>
            <p className="muted small">
              <Time value={releasedAt} /> by {actor}
            </p>
            {start && (
              <div className="row">
                <Button small onClick={() => start({ kind: 'promote', revision: revision.hash, release: id, channel: target })}>
                  Promote
                </Button>
                <Button small onClick={() => start({ kind: 'schedule', revision: revision.hash, release: id, channel: target })}>
                  Schedule
                </Button>
              </div>
            )}
          </section>
        )
      })}
    </div>
  )
}

function ScheduledReleases({ scheduled, editable }: { scheduled: ScheduledFragment[]; editable: boolean }) {
  const cancel = useMutation(CancelScheduledReleaseDocument)
  if (scheduled.length === 0) return null
  const button = ({ id, state }: ScheduledFragment) => (
    <Button small disabled={cancel.pending} onClick={async () => ok(await cancel.run({ id })) && toast('The release will not happen')}>
      {state === 'HELD' ? 'Dismiss' : 'Cancel'}
    </Button>
  )
  return (
    <Card title="Scheduled" flush>
      <ErrorNotice error={cancel.error} />
      <Table
        label="Scheduled releases"
        rows={scheduled}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Due',
            cell: ({ at, note }) => (
              <>
                <Time value={at} />
                <div className="muted small">{note}</div>
              </>
            ),
          },
          { header: 'Channel', cell: ({ channel }) => channel },
          { header: 'Revision', wide: true, cell: ({ revision }) => <Hash value={revision.hash} /> },
          {
            header: 'State',
            cell: ({ state, reason }) => (
              <>
                <Badge tone={state === 'HELD' ? 'warn' : 'accent'}>{words(state)}</Badge>
                <div className="muted small">{reason}</div>
              </>
            ),
          },
          { header: '', cell: (release) => editable && button(release) },
        ]}
      />
    </Card>
  )
}

function History({ setting: { release: current, releases }, start, paging }: Props & { paging: Paging }) {
  const { setting: key, channel } = useWorld()
  const rows = releases.nodes.map((release, index) => ({
    ...release,
    hash: release.revision.hash,
    before: releases.nodes[index + 1]?.revision.hash,
  }))
  const actions = ({ id, hash, before }: (typeof rows)[number]) => (
    <div className="row">
      {before && (
        <Link className="button compact" href={`/compare?from=${before}&to=${hash}`}>
          Changes
        </Link>
      )}
      {start && id !== current.id && (
        <>
          <Button small onClick={() => start({ kind: 'schedule', revision: hash, release: id, channel })}>
            Schedule
          </Button>
          <Button small onClick={() => start({ kind: 'rollback', revision: hash, release: id, channel })}>
            Roll back
          </Button>
        </>
      )}
    </div>
  )
  return (
    <Card title={`History of ${channel}`} flush>
      <Table
        label="Release history"
        rows={rows}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Revision',
            cell: ({ id, hash, restores, note }) => (
              <>
                <div className="row">
                  <Link href={worldHref({ setting: key, channel }, `/content?revision=${hash}`)}>
                    <Hash value={hash} />
                  </Link>
                  {id === current.id && <Badge tone="good">Current</Badge>}
                  {restores && <Badge tone="warn">Rollback</Badge>}
                </div>
                <bdi>{note}</bdi>
              </>
            ),
          },
          { header: 'Released', wide: true, cell: ({ releasedAt }) => <Time value={releasedAt} /> },
          { header: 'By', wide: true, cell: ({ actor }) => <span className="muted">{actor}</span> },
          { header: '', cell: actions },
        ]}
      />
      <Pager paging={paging} connection={releases} />
    </Card>
  )
}
