import { useId, useState } from 'react'
import { ok, useIdempotent, useMutation } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Button, FormDialog, Message, Notice, plural, Select, shortHash, showWarnings, TextField, toast, toInstant } from '@/ui'
import { MoveReview, useReview } from './MoveReview'
import {
  CancelScheduledReleaseDocument,
  PromoteRevisionDocument,
  RollBackReleaseDocument,
  ScheduleReleaseDocument,
  type ReleaseRefFragment,
  type ScheduledFragment,
} from './releases.generated'
import { useDiscardEdits } from './useDiscardEdits'

/** A release whose revision, name and launch a channel is to get. */
export interface Move {
  kind: 'promote' | 'schedule' | 'rollback'
  release: ReleaseRefFragment
  /** Set if the release was chosen as the current one of this channel, which it must then still be. */
  fromChannel?: string
  channel: string
  /** A held release that this one is planned in place of. */
  replaces?: ScheduledFragment
}

const verbs = { promote: 'Promote', schedule: 'Schedule', rollback: 'Roll back' }

/** The buttons stay in sight below a long diff, so what disables them must come into sight too. */
const reveal = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' })

interface Props {
  move: Move
  /** The current release of each channel. */
  current: Map<string, ReleaseRefFragment>
  scheduled: ScheduledFragment[]
  onClose: () => void
}

export function MoveDialog({ move, current, scheduled, onClose }: Props) {
  const { kind, fromChannel, replaces } = move
  const [typed, setTyped] = useState(move.channel)
  const [note, setNote] = useState(replaces?.note ?? '')
  const [at, setAt] = useState('')
  const [follows, setFollows] = useState('')
  const channel = typed.trim()
  const channelList = useId()

  // The user confirms the releases that were shown. They change only when the user asks, and the server refuses outdated ones.
  const [release, setRelease] = useState(move.release)
  const [shown, setShown] = useState(current)
  const replaced = shown.get(channel)
  const newSource = fromChannel && current.get(fromChannel)?.id !== release.id ? current.get(fromChannel) : undefined
  const moved = newSource ? fromChannel : current.get(channel)?.id !== replaced?.id && channel

  const pendingThere = scheduled.filter((plan) => plan.channel === channel && plan.state === 'PENDING')
  const followed = pendingThere.find(({ id }) => id === follows)
  const review = useReview(followed?.source ?? replaced, release, !followed)
  const { send, pending, error, reset } = useMove(kind)
  const [undone, setUndone] = useState<string>()
  const { discardEdits, checkbox } = useDiscardEdits(undone)
  const dismiss = useMutation(CancelScheduledReleaseDocument)

  function showCurrent() {
    setShown(current)
    setUndone(undefined)
    reset()
  }

  async function submit() {
    const expected = { expectedRevision: replaced?.revision.hash ?? '', expectedRelease: replaced?.id }
    const outcome = await send({ channel, release: release.id, note }, { expected, fromChannel, discardEdits, at, follows: followed?.id })
    const [refusal] = outcome?.userErrors ?? []
    if (kind === 'promote' && refusal?.code === 'EDITS_NOT_PULLED') {
      setUndone(refusal.message)
      reset()
    }
    if (!outcome || refusal) return
    const warnings = outcome.warnings.map(({ message }) => message).filter((warning) => !review.warnings.includes(warning))
    if (replaces && !ok(await dismiss.run({ id: replaces.id }))) warnings.push('The held release could not be dismissed.')
    showWarnings(warnings)
    const what = `${shortHash(release.revision.hash)} on ${channel}`
    if (!('changed' in outcome)) toast(`Scheduled ${what}`)
    else if (!outcome.changed) toast(`Nothing was released: ${channel} already had exactly this`)
    else toast(kind === 'promote' ? `Promoted ${what}` : `Rolled back to ${what}`)
    onClose()
  }

  const hash = shortHash(release.revision.hash)
  const isPointless = kind !== 'schedule' && review.isSame
  return (
    <FormDialog
      wide
      title={kind === 'rollback' ? `Roll ${channel} back to ${hash}` : `${verbs[kind]} ${hash}${fromChannel ? ` from ${fromChannel}` : ''}`}
      submitLabel={verbs[kind]}
      danger={kind === 'rollback' || discardEdits}
      disabled={!!moved || review.query.loading || isPointless || (undone !== undefined && !discardEdits)}
      pending={pending || dismiss.pending}
      {...{ error, onClose }}
      onSubmit={submit}
    >
      {moved && (
        <Notice tone="warn">
          <div ref={reveal} className="spread" role="alert">
            The channel {moved} has had another release since this was shown.
            <Button
              small
              onClick={() => {
                setRelease(newSource ?? release)
                showCurrent()
              }}
            >
              Review it as it is now
            </Button>
          </div>
        </Notice>
      )}
      <div className="toolbar fill">
        {kind !== 'rollback' && (
          <TextField
            label="To channel"
            value={typed}
            onChange={(name) => {
              setTyped(name)
              showCurrent()
            }}
            list={channelList}
            required
            placeholder="staging"
          />
        )}
        {kind === 'schedule' && (
          <TextField label="At (your local time)" type="datetime-local" value={at} onChange={setAt} max="9999-12-31T23:59" required />
        )}
        <TextField label="Note" value={note} onChange={setNote} placeholder="Why, for the history" />
        <datalist id={channelList}>
          {[...current.keys()].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
      {undone !== undefined && (
        <div ref={reveal} className="notice warn" role="alert">
          <Message text={undone} />
        </div>
      )}
      {checkbox}
      {pendingThere.length > 0 && kind === 'schedule' && <Follows plans={pendingThere} value={follows} onChange={setFollows} />}
      {pendingThere.length > 0 && kind !== 'schedule' && !isPointless && (
        <Notice tone="warn">
          This holds back {plural(pendingThere.length, 'scheduled release')} of {channel}. A held release does not happen.
        </Notice>
      )}
      <MoveReview channel={channel} review={review} />
    </FormDialog>
  )
}

interface Options {
  expected: { expectedRevision: string; expectedRelease?: string }
  fromChannel?: string
  discardEdits: boolean
  /** In local time. */
  at: string
  follows?: string
}

/** Prepares the mutation of a kind of move. `send` returns its payload, or nothing if no answer came. */
function useMove(kind: Move['kind']) {
  const { setting } = useWorld()
  const promote = useMutation(PromoteRevisionDocument)
  const schedule = useMutation(ScheduleReleaseDocument)
  const rollback = useMutation(RollBackReleaseDocument)
  const once = useIdempotent()

  async function send(what: { channel: string; release: string; note: string }, { expected, fromChannel, discardEdits, ...when }: Options) {
    const input = { setting, ...what, ...expected }
    if (kind === 'rollback') return (await rollback.run({ input }))?.releaseRollback
    if (kind === 'promote') return (await promote.run({ input: { ...input, fromChannel, discardEdits } }))?.revisionRelease
    const plan = { ...input, fromChannel, at: toInstant(when.at), follows: when.follows }
    return (await once([what, when], (idempotencyKey) => schedule.run({ input: { ...plan, idempotencyKey } })))?.releaseSchedule
  }
  const { pending, error, reset } = { promote, schedule, rollback }[kind]
  return { send, pending, error, reset }
}

function Follows({ plans, ...field }: { plans: ScheduledFragment[]; value: string; onChange: (id: string) => void }) {
  return (
    <Select
      label="Follows"
      hint="If the channel gets any release other than this one first, yours is held and does not happen."
      {...field}
      options={[
        { value: '', label: 'The current release' },
        ...plans.map(({ id, source, at }) => ({
          value: id,
          label: `${shortHash(source.revision.hash)}, due ${new Date(at).toLocaleString()}`,
        })),
      ]}
    />
  )
}
