import { useId, useState } from 'react'
import { fetchOk, request } from '@/api/client'
import { ok, useDebounced, useMutation, useQuery, useTask } from '@/api/hooks'
import { useStore } from '@/api/store'
import { Diff } from '@/screens/releases/Diff'
import { SheetDryRun, useSheetDryRun } from '@/screens/rulesets/migration/DryRun'
import { useNavigate } from '@/shell/navigation'
import { useCan, useCanChangeChannel } from '@/shell/session'
import { useWorld, worldHref } from '@/shell/world'
import { Button, Card, download, ErrorNotice, FormDialog, Loaded, Notice, plural, TextField, toast, usePaging } from '@/ui'
import { DiagnosticList } from '../DiagnosticList'
import { useDraft, useDraftQuery } from '../draft'
import { Changes, Conflicts, type Side } from './Changes'
import {
  ChannelNamesDocument,
  DiscardDraftDocument,
  DraftReviewDocument,
  DraftSheetDryRunsDocument,
  PublishDraftDocument,
  RebaseDraftDocument,
  type ConflictFragment,
  type ReviewedFragment,
} from './review.generated'

/** The ids of the conflicts that are settled, by the side that wins. */
type Choices = Record<Side, string[]>

const noChoices: Choices = { keepDraft: [], keepChannel: [] }

export default function Review() {
  const draft = useDraft()
  const world = useWorld()
  const channelList = useId()
  const channels = useQuery(ChannelNamesDocument, world).data?.setting?.channels
  const [typed, setTyped] = useState(draft.channel)
  const target = typed.trim() || draft.channel
  const channel = useDebounced(target)
  const [choices, setChoices] = useState(noChoices)
  const paging = usePaging()
  const query = useDraftQuery(DraftReviewDocument, { channel, ...choices, after: paging.after })
  const review = query.data?.draft?.review
  const [publishing, setPublishing] = useState<ReviewedFragment>()
  const [discarding, setDiscarding] = useState(false)
  const rebase = useMutation(RebaseDraftDocument)
  const unsaved = useStore(draft.outbox.state).waiting.length > 0
  const canChange = useCanChangeChannel()
  const canPublish = useCan()('AUTHOR') && canChange(target)
  const isCurrent = review?.channel === target && !query.loading && !query.error && !unsaved
  const settled = choices.keepDraft.length + choices.keepChannel.length

  const settle = (conflicts: ConflictFragment[], side: Side) =>
    setChoices({ ...choices, [side]: [...choices[side], ...conflicts.map(({ id }) => id)] })
  async function bringUpToDate() {
    if (ok(await rebase.run({ input: { draft: draft.id, ...choices } }))) setChoices(noChoices)
  }
  return (
    <>
      <div className="spread toolbar">
        <div className="toolbar">
          <TextField
            label="Publish on"
            list={channelList}
            value={typed}
            onChange={(next) => {
              setTyped(next)
              setChoices(noChoices)
            }}
          />
          <datalist id={channelList}>
            {channels?.map((one) => (
              <option key={one.channel} value={one.channel} />
            ))}
          </datalist>
          {canPublish && (
            <Button variant="primary" disabled={!isCurrent || !review.publishable} onClick={() => setPublishing(review)}>
              Publish
            </Button>
          )}
          {draft.behind && draft.state === 'OPEN' && target === draft.channel && canChange(target) && (
            <Button busy={rebase.pending} disabled={!isCurrent || review.conflicts.length > 0} onClick={bringUpToDate}>
              Bring up to date
            </Button>
          )}
        </div>
        {canChange(draft.channel) && <Button onClick={() => setDiscarding(true)}>Discard</Button>}
      </div>
      <ErrorNotice error={rebase.error} />
      {!canPublish && <Notice>Publishing needs an author’s key that may change {target}.</Notice>}
      {channels?.every((one) => one.channel !== channel) && <Notice tone="accent">This makes a new channel, “{channel}”.</Notice>}
      {settled > 0 && (
        <Notice>
          <div className="spread">
            You have settled {plural(settled, 'conflict')}.
            <Button small onClick={() => setChoices(noChoices)}>
              Decide again
            </Button>
          </div>
        </Notice>
      )}
      <Loaded query={query}>
        {() =>
          review && (
            <>
              <Conflicts channel={review.channel} conflicts={review.conflicts} onSettle={settle} />
              <DiagnosticList diagnostics={review.diagnostics} />
              <h2>What changes on {review.channel}</h2>
              <Diff diff={review.diff} paging={paging} ifRulesChange={canPublish && <Sheets review={review} choices={choices} />} />
            </>
          )
        }
      </Loaded>
      <Changes />
      <Files review={review} />
      {publishing && <PublishDialog review={publishing} choices={choices} onClose={() => setPublishing(undefined)} />}
      {discarding && <DiscardDialog onClose={() => setDiscarding(false)} />}
    </>
  )
}

function Sheets({ review: { channel, diff }, choices }: { review: ReviewedFragment; choices: Choices }) {
  const { id, settingKey } = useDraft()
  const query = useSheetDryRun([settingKey, channel, diff.from, diff.to], async (signal) => {
    const { draft } = await request(DraftSheetDryRunsDocument, { draft: id, setting: settingKey, channel, ...choices }, { signal })
    return { reports: draft?.review.diff.sheetDryRuns ?? [] }
  })
  return <SheetDryRun query={query} />
}

function Files({ review }: { review?: ReviewedFragment }) {
  const { settingKey, channel } = useDraft()
  const zip = useTask(async () => {
    const response = await fetchOk(`/sources/${encodeURIComponent(settingKey)}/${encodeURIComponent(channel)}.zip`)
    download(`${settingKey}-${channel}.zip`, await response.blob(), 'application/zip')
  })
  const actions = (
    <Button small busy={zip.pending} onClick={() => zip.run()}>
      Download the sources of {channel}
    </Button>
  )
  return (
    <Card title="Files" actions={actions}>
      <ErrorNotice error={zip.error} />
      {review && review.changedFiles.length > 0 && (
        <ul aria-label="Changed files" className="draft-files">
          {review.changedFiles.map((path) => (
            <li key={path}>
              <code>{path}</code> {review.updatedPatches.includes(path) && <span className="muted">gets a new expectedHash</span>}
            </li>
          ))}
        </ul>
      )}
      <p className="muted">
        Once the draft is published, <code>lorekeep pull</code> writes its changes into your folders, and the download has them too.
      </p>
    </Card>
  )
}

/** `review` is the one that was on screen when the dialog opened. If the draft has changed since, the server refuses. */
function PublishDialog({ review, choices, onClose }: { review: ReviewedFragment; choices: Choices; onClose: () => void }) {
  const { id, key } = useDraft()
  const { channel, editVersion, diff } = review
  const [note, setNote] = useState('')
  const { run, pending, error } = useMutation(PublishDraftDocument)
  async function submit() {
    const failOnBreaking = diff.breakingChanges.length === 0
    const input = { draft: id, channel, expectedEditVersion: editVersion, failOnBreaking, note: note.trim() || null, ...choices }
    if (!ok(await run({ input }))) return
    toast(`Published ${key} on ${channel}`)
    onClose()
  }
  const outdated = ['VERSION_CONFLICT', 'EDIT_CONFLICT', 'BREAKING_CHANGE'].includes(error?.code ?? '')
  return (
    <FormDialog
      title={`Publish on ${channel}?`}
      submitLabel="Publish"
      disabled={outdated}
      onSubmit={submit}
      {...{ pending, error, onClose }}
    >
      <p>
        This changes {plural(diff.addedCount + diff.changedCount + diff.removedCount, 'definition')} at once, and closes the draft to edits.
      </p>
      {diff.breakingChanges.length > 0 && (
        <Notice tone="warn">{plural(diff.breakingChanges.length, 'change')} may break clients of the typed schema.</Notice>
      )}
      <TextField label="Note" value={note} onChange={setNote} placeholder="Why, for the history" />
      {outdated && <Notice tone="warn">Nothing was published. Close this, and read the review again.</Notice>}
    </FormDialog>
  )
}

function DiscardDialog({ onClose }: { onClose: () => void }) {
  const world = useWorld()
  const navigate = useNavigate()
  // As it was when the dialog opened, so that a change that somebody makes meanwhile is not deleted unseen.
  const [{ id, key, changeCount, editVersion, state }] = useState(useDraft())
  const { run, pending, error } = useMutation(DiscardDraftDocument)
  async function submit() {
    if (!ok(await run({ input: { draft: id, expectedEditVersion: editVersion } }))) return
    toast(`Discarded ${key}`)
    navigate(worldHref(world, '/drafts'))
  }
  return (
    <FormDialog danger title={`Discard ${key}?`} submitLabel="Discard" onSubmit={submit} {...{ pending, error, onClose }}>
      <p>
        This deletes the draft and its {plural(changeCount, 'change')}, for everybody, and cannot be undone.{' '}
        {state === 'PUBLISHED' && 'What it has published stays.'}
      </p>
    </FormDialog>
  )
}
