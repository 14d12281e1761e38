import { useState } from 'react'
import { ok, useMutation, useOnChange, useQuery } from '@/api/hooks'
import { refreshTopics } from '@/api/queryClient'
import { Link } from '@/shell/navigation'
import { useCan } from '@/shell/session'
import { liveChannel, useWorld, worldHref } from '@/shell/world'
import {
  Badge,
  Button,
  Card,
  ErrorNotice,
  Hash,
  Loaded,
  Message,
  Pager,
  shortHash,
  Table,
  Time,
  toast,
  usePaging,
  words,
  type Paging,
} from '@/ui'
import { MoveDialog, type Move } from './MoveDialog'
import { polling } from './polling'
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
  const query = useQuery(ReleaseOverviewDocument, { ...world, after: paging.after }, polling)
  const [move, setMove] = useState<Move>()
  const start = useCan()('AUTHOR') ? setMove : undefined
  return (
    <Loaded query={query}>
      {({ setting }) =>
        setting && (
          <>
            <Channels setting={setting} start={start} />
            <ScheduledReleases setting={setting} start={start} />
            <History setting={setting} start={start} paging={paging} />
            {move && (
              <MoveDialog
                move={move}
                current={new Map(setting.channels.map(({ channel, release }) => [channel, release]))}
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
  // The sidebar must know a new channel before its link can be followed.
  useOnChange(setting.channels.map(({ channel }) => channel).join(), () => void refreshTopics(['RELEASES']))
  return (
    <div className="grid">
      {setting.channels.map(({ channel, release }) => {
        const { revision, releasedAt, actor } = release
        const move = { release, fromChannel: channel, channel: channel === liveChannel ? '' : liveChannel }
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
                <Button small onClick={() => start({ kind: 'promote', ...move })}>
                  Promote
                </Button>
                <Button small onClick={() => start({ kind: 'schedule', ...move })}>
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

function ScheduledReleases({ setting, start }: Props) {
  const scheduled = setting.scheduledReleases.nodes
  const cancel = useMutation(CancelScheduledReleaseDocument)
  // A refusal outlasts its row, which is gone if the release has happened.
  if (scheduled.length === 0) return <ErrorNotice error={cancel.error} />
  const actions = (plan: ScheduledFragment) =>
    start && (
      <div className="row">
        {plan.state === 'HELD' && (
          <Button small onClick={() => start({ kind: 'schedule', release: plan.source, channel: plan.channel, replaces: plan })}>
            Plan again
          </Button>
        )}
        <Button
          small
          disabled={cancel.pending}
          onClick={async () => ok(await cancel.run({ id: plan.id })) && toast('The release will not happen')}
        >
          {plan.state === 'HELD' ? 'Dismiss' : 'Cancel'}
        </Button>
      </div>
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
          { header: 'Revision', wide: true, cell: ({ source }) => <Hash value={source.revision.hash} /> },
          {
            header: 'State',
            wide: true,
            cell: ({ state, reason }) => (
              <>
                <Badge tone={state === 'HELD' ? 'warn' : 'accent'}>{words(state)}</Badge>
                <div className="muted small">
                  <Message text={reason.replace(/\b[0-9a-f]{64}\b/g, shortHash)} />
                </div>
              </>
            ),
          },
          { header: '', cell: actions },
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
    before: releases.nodes[index + 1],
  }))
  const actions = ({ before, ...release }: (typeof rows)[number]) => (
    <div className="row">
      {before && (
        <Link
          className="button compact"
          href={`/compare?from=${before.revision.hash}&to=${release.hash}&releases=${encodeURIComponent(`${before.id},${release.id}`)}`}
        >
          Changes
        </Link>
      )}
      {start && release.id !== current.id && (
        <>
          <Button small onClick={() => start({ kind: 'schedule', release, channel })}>
            Schedule
          </Button>
          <Button small onClick={() => start({ kind: 'rollback', release, channel })}>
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
