import { useId, useState } from 'react'
import { ok, useMutation } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { FormDialog, Hash, Notice, Select, shortHash, showWarnings, TextField, toast, useLocalPaging } from '@/ui'
import { DiffBetween } from './Diff'
import { PromoteRevisionDocument, RollBackReleaseDocument, ScheduleReleaseDocument, type ScheduledFragment } from './releases.generated'

/** A revision that a channel is to be pointed at. */
export interface Move {
  kind: 'promote' | 'schedule' | 'rollback'
  revision: string
  /** The id of the release whose name and launch go with the revision. */
  release: string
  channel: string
}

const wording = {
  promote: { verb: 'Promote', done: 'Promoted' },
  schedule: { verb: 'Schedule', done: 'Scheduled' },
  rollback: { verb: 'Roll back', done: 'Rolled back' },
}

interface Props {
  move: Move
  /** The revision of each channel. */
  revisionOf: Map<string, string>
  scheduled: ScheduledFragment[]
  onClose: () => void
}

export function MoveDialog({ move: { kind, revision, release, ...move }, revisionOf, scheduled, onClose }: Props) {
  const { setting } = useWorld()
  const [typed, setTyped] = useState(move.channel)
  const [note, setNote] = useState('')
  const [at, setAt] = useState('')
  const [follows, setFollows] = useState('')
  // The user confirms the diff that was shown. If the channel has had another release since, the server refuses.
  const [shownRevisionOf, setShownRevisionOf] = useState(revisionOf)
  const mutations = {
    promote: useMutation(PromoteRevisionDocument),
    schedule: useMutation(ScheduleReleaseDocument),
    rollback: useMutation(RollBackReleaseDocument),
  }
  const { pending, error } = mutations[kind]
  const channel = typed.trim()
  const shownRevision = shownRevisionOf.get(channel)
  if (error?.code === 'VERSION_CONFLICT' && shownRevision !== revisionOf.get(channel)) setShownRevisionOf(revisionOf)
  const earlier = kind === 'schedule' ? scheduled.filter((release) => release.channel === channel && release.state === 'PENDING') : []
  const followed = earlier.find(({ id }) => id === follows)
  const channelList = useId()

  async function submit() {
    const input = { setting, channel, release, note, expectedRevision: shownRevision ?? '' }
    const answer = await (kind === 'schedule'
      ? mutations.schedule.run({ input: { ...input, at: new Date(at).toISOString(), follows: followed?.id } })
      : mutations[kind].run({ input }))
    if (!answer || !ok(answer)) return
    const payload =
      'revisionRelease' in answer ? answer.revisionRelease : 'releaseRollback' in answer ? answer.releaseRollback : answer.releaseSchedule
    showWarnings(payload.warnings.map(({ message }) => message))
    toast(`${wording[kind].done} ${shortHash(revision)} on ${channel}`)
    onClose()
  }

  const title = kind === 'rollback' ? `Roll ${channel} back to ${shortHash(revision)}` : `${wording[kind].verb} ${shortHash(revision)}`
  return (
    <FormDialog
      wide
      title={title}
      submitLabel={wording[kind].verb}
      danger={kind === 'rollback'}
      {...{ pending, error, onClose }}
      onSubmit={submit}
    >
      <div className="toolbar fill">
        {kind !== 'rollback' && (
          <TextField label="To channel" value={typed} onChange={setTyped} list={channelList} required placeholder="staging" />
        )}
        {kind === 'schedule' && (
          <TextField label="At (your local time)" type="datetime-local" value={at} onChange={setAt} max="9999-12-31T23:59" required />
        )}
        <TextField label="Note" value={note} onChange={setNote} placeholder="Why, for the history" />
        <datalist id={channelList}>
          {[...revisionOf.keys()].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
      {earlier.length > 0 && (
        <Select
          label="Follows"
          hint="A scheduled release is held if the channel moves first, unless it follows that move."
          value={follows}
          onChange={setFollows}
          options={[
            { value: '', label: 'The current release' },
            ...earlier.map((release) => ({
              value: release.id,
              label: `${shortHash(release.revision.hash)}, due ${new Date(release.at).toLocaleString()}`,
            })),
          ]}
        />
      )}
      <ChannelDiff channel={channel} from={followed?.revision.hash ?? shownRevision} to={revision} />
    </FormDialog>
  )
}

function ChannelDiff({ channel, from, to }: { channel: string; from: string | undefined; to: string }) {
  const paging = useLocalPaging(`${from} ${to}`)
  if (!channel) return <Notice>Name a channel to see what would change on it.</Notice>
  if (!from) return <Notice tone="accent">This makes a new channel, “{channel}”, with players and stock of its own.</Notice>
  return (
    <>
      <h3>
        What changes on {channel}: <Hash value={from} /> → <Hash value={to} />
      </h3>
      <DiffBetween key={from} from={from} to={to} paging={paging} />
    </>
  )
}
