import { useId, useState } from 'react'
import { ok, useMutation } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { FormDialog, Hash, Notice, Select, shortHash, TextField, toast, useLocalPaging } from '@/ui'
import { DiffBetween } from './Diff'
import { PromoteRevisionDocument, RollBackReleaseDocument, ScheduleReleaseDocument, type PlanFragment } from './releases.generated'

/** A revision that a channel is to be pointed at. */
export interface Move {
  kind: 'promote' | 'schedule' | 'rollback'
  revision: string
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
  heads: Map<string, string>
  plans: PlanFragment[]
  onClose: () => void
}

export function MoveDialog({ move: { kind, revision, ...move }, heads, plans, onClose }: Props) {
  const { setting } = useWorld()
  const [typed, setTyped] = useState(move.channel)
  const [note, setNote] = useState('')
  const [at, setAt] = useState('')
  const [follows, setFollows] = useState('')
  // What is confirmed is the diff that was shown: if a channel moves meanwhile, the server refuses.
  const [shownHeads, setShownHeads] = useState(heads)
  const mutations = {
    promote: useMutation(PromoteRevisionDocument),
    schedule: useMutation(ScheduleReleaseDocument),
    rollback: useMutation(RollBackReleaseDocument),
  }
  const { pending, error } = mutations[kind]
  const channel = typed.trim()
  const head = shownHeads.get(channel)
  if (error?.code === 'VERSION_CONFLICT' && head !== heads.get(channel)) setShownHeads(heads)
  const earlier = kind === 'schedule' ? plans.filter((plan) => plan.channel === channel && plan.state === 'PENDING') : []
  const followed = earlier.find(({ id }) => id === follows)
  const channelList = useId()

  async function submit() {
    const input = { setting, channel, revision, note, expectedRevision: head ?? '' }
    const answer = await (kind === 'schedule'
      ? mutations.schedule.run({ input: { ...input, at: new Date(at).toISOString(), follows: followed?.id } })
      : mutations[kind].run({ input }))
    if (!ok(answer)) return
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
          {[...heads.keys()].map((name) => (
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
            ...earlier.map((plan) => ({
              value: plan.id,
              label: `${shortHash(plan.revision.hash)}, due ${new Date(plan.at).toLocaleString()}`,
            })),
          ]}
        />
      )}
      <Consequence channel={channel} from={followed?.revision.hash ?? head} to={revision} />
    </FormDialog>
  )
}

function Consequence({ channel, from, to }: { channel: string; from: string | undefined; to: string }) {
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
