import { useQuery } from '@tanstack/react-query'
import { useMemo, useState } from 'react'
import { request } from '@/api/client'
import { useDebounced, useMutation } from '@/api/hooks'
import type { RevisionPublishInput } from '@/api/schema.generated'
import { Diff } from '@/screens/releases/Diff'
import { useNavigate, useParam } from '@/shell/navigation'
import { liveChannel, worldHref } from '@/shell/world'
import { Button, Checkbox, ErrorNotice, Loading, Meter, Notice, Page, plural, Select, TextField, toast, useLocalPaging } from '@/ui'
import { Diagnostics } from './Diagnostics'
import { DropZone } from './DropZone'
import type { Folder } from './folder'
import { Init } from './Init'
import { PublishFolderDocument, type PublishFolderMutation } from './publish.generated'
import { Upload, type Progress } from './upload'
import './publish.css'

type Compilation = PublishFolderMutation['revisionPublish']
type Target = Pick<RevisionPublishInput, 'setting' | 'channel' | 'pulledReleases'>

export default function Publish() {
  const [folder, setFolder] = useState<Folder>()
  const [note, setNote] = useState('')
  return (
    <Page title="Publish" description="Compile a folder of packages, and release it on a channel.">
      <DropZone folder={folder} onFolder={setFolder} />
      {folder?.hasManifest && <Review folder={folder} note={note} setNote={setNote} />}
      {folder && !folder.hasManifest && (
        <Init key={folder.id} folder={folder} review={(made) => <Review folder={made} note={note} setNote={setNote} />} />
      )}
    </Page>
  )
}

/** Uploads what the server lacks and compiles without releasing, again whenever the input changes. */
function useDryRun(folder: Folder, upload: Upload, input: Target, after: string | null) {
  const [progress, setProgress] = useState<Progress>()
  // The files are too large to be part of a query's key, so the folder's id stands for them.
  const inputKey = JSON.stringify([folder.id, input.setting, input.channel])
  const { data, failureReason, refetch } = useQuery({
    queryKey: ['dryRun', inputKey, after],
    queryFn: ({ signal }) => {
      const send = async () => {
        setProgress(undefined)
        const variables = { input: { ...upload.input(), ...input, dryRun: true }, after, withDiff: true }
        return (await request(PublishFolderDocument, variables, { signal })).revisionPublish
      }
      return upload.complete(send, { signal, onProgress: setProgress })
    },
    // While another page of the same diff loads, the last one stays.
    placeholderData: (last, lastQuery) => (lastQuery?.queryKey[1] === inputKey ? last : undefined),
    // The diff that the author has read must not change unnoticed.
    refetchOnWindowFocus: false,
  })
  return { compilation: failureReason ? undefined : data, error: failureReason, progress, compileAgain: () => void refetch() }
}

function Review({ folder, note, setNote }: { folder: Folder; note: string; setNote: (note: string) => void }) {
  const navigate = useNavigate()
  const [typed, setTyped] = useState(useParam('to', liveChannel)[0])
  const [setting, setSetting] = useState(folder.settings.length > 1 ? folder.settings[0] : undefined)
  const wanted = typed.trim() || liveChannel
  const channel = useDebounced(wanted, 400)
  const upload = useMemo(() => new Upload(folder), [folder])
  const input = { setting, channel, pulledReleases: folder.pulledReleases.get(setting ?? folder.settings[0] ?? 'default') }
  const paging = useLocalPaging(`${setting} ${channel}`)
  const { compilation, error, progress, compileAgain } = useDryRun(folder, upload, input, paging.after)
  const publish = useMutation(PublishFolderDocument)
  const undoneEdits = compilation?.diagnostics.find(({ code }) => code === 'EDITS_NOT_PULLED')?.message
  // Agreeing to discard some edits is no agreement to discard others that are published later.
  const [agreedToDiscard, setAgreedToDiscard] = useState<string>()
  const discardEdits = undoneEdits !== undefined && agreedToDiscard === undoneEdits

  async function submit() {
    // The server refuses if the channel has moved since this diff was made.
    const answer = await publish.run({
      input: { ...upload.input(), ...input, note, discardEdits, expectedRevision: compilation?.diff?.from ?? '' },
      withDiff: false,
    })
    const release = answer?.revisionPublish.release
    if (!release) return compileAgain()
    toast(`Published ${release.settingKey} on ${release.channel}`)
    navigate(worldHref({ setting: release.settingKey, channel: release.channel }, '/releases'))
  }

  return (
    <>
      <div className="toolbar fill">
        {setting && (
          <Select
            label="Setting to compile"
            value={setting}
            onChange={setSetting}
            options={folder.settings.map((value) => ({ value, label: value }))}
          />
        )}
        <TextField label="To channel" value={typed} onChange={setTyped} placeholder={liveChannel} />
        <TextField label="Note" value={note} onChange={setNote} placeholder="Why, for the history" />
        <Button variant="primary" busy={publish.pending} disabled={!compilation?.changed || channel !== wanted} onClick={submit}>
          Publish to {channel}
        </Button>
      </div>
      <ErrorNotice error={publish.error} />
      <ErrorNotice error={error} retry={compileAgain} />
      {!compilation && !error && (progress ? <Uploading {...progress} /> : <Loading />)}
      {compilation && <Summary compilation={compilation} channel={channel} />}
      {compilation && <Diagnostics diagnostics={compilation.diagnostics} folder={folder} />}
      {undoneEdits && (
        <Checkbox
          label="Discard these edits of drafts"
          checked={discardEdits}
          onChange={(checked) => setAgreedToDiscard(checked ? undoneEdits : undefined)}
        />
      )}
      {compilation?.changed && compilation.diff && <Diff diff={compilation.diff} paging={paging} />}
    </>
  )
}

function Uploading({ sentBytes, totalBytes }: Progress) {
  const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1)
  return (
    <p className="uploading" role="status">
      Uploading what the server lacks: {megabytes(sentBytes)} of {megabytes(totalBytes)} MB
      <Meter value={sentBytes} max={totalBytes} />
    </p>
  )
}

function Summary({
  compilation: {
    userErrors: [refusal],
    diagnostics,
    changed,
  },
  channel,
}: {
  compilation: Compilation
  channel: string
}) {
  const errors = diagnostics.filter(({ severity }) => severity === 'ERROR').length
  if (errors > 0)
    return <Notice tone="bad">The folder has {plural(errors, 'error')}. Nothing was published: mend the files, and drop it again.</Notice>
  if (refusal) return <ErrorNotice error={refusal} />
  if (!changed) return <Notice>There is nothing to publish: {channel} already has exactly this.</Notice>
  return (
    <Notice tone="good">
      It compiles{diagnostics.length > 0 && `, with ${plural(diagnostics.length, 'warning')}`}. This is what would change on {channel}.
    </Notice>
  )
}
