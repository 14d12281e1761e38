import { useQuery } from '@tanstack/react-query'
import { useMemo, useState } from 'react'
import { request } from '@/api/client'
import { useMutation } from '@/api/hooks'
import type { RevisionPublishInput } from '@/api/schema.generated'
import { Diff } from '@/screens/releases/Diff'
import { SettingChanges } from '@/screens/releases/SettingChanges'
import { useDiscardEdits } from '@/screens/releases/useDiscardEdits'
import { SheetDryRun, useSheetDryRun } from '@/screens/rulesets/migration/DryRun'
import { useNavigate } from '@/shell/navigation'
import { worldHref } from '@/shell/world'
import { Button, ErrorNotice, Loading, Meter, Notice, Page, plural, TextField, toast, useLocalPaging } from '@/ui'
import { Diagnostics } from './Diagnostics'
import { DropZone } from './DropZone'
import type { Folder } from './folder'
import { Init } from './Init'
import { PublishFolderDocument, PublishSheetDryRunsDocument, type CompilationFragment } from './publish.generated'
import { ReplaceDialog, replacesMost } from './ReplaceDialog'
import { Upload, type Progress } from './upload'
import { useTarget } from './useTarget'
import './publish.css'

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

/** Uploads what the server lacks and compiles without releasing, again whenever the input changes, unless it is null. */
function useDryRun(folder: Folder, upload: Upload, input: Target | null, after: string | null) {
  const [progress, setProgress] = useState<Progress>()
  // The files are too large to be part of a query's key, so the folder's id stands for them.
  const inputKey = JSON.stringify([folder.id, input?.setting, input?.channel, input === null])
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
    enabled: input !== null,
    // While another page of the same diff loads, the last one stays.
    placeholderData: (last, lastQuery) => (lastQuery?.queryKey[1] === inputKey ? last : undefined),
    // The diff that the author has read must not change unnoticed.
    refetchOnWindowFocus: false,
  })
  return { compilation: failureReason ? undefined : data, error: failureReason, progress, compileAgain: () => void refetch() }
}

function Review({ folder, note, setNote }: { folder: Folder; note: string; setNote: (note: string) => void }) {
  const navigate = useNavigate()
  const { input, fields, missingSetting, isTyping } = useTarget(folder)
  const { channel } = input
  const upload = useMemo(() => new Upload(folder), [folder])
  const paging = useLocalPaging(`${input.setting} ${channel}`)
  const { compilation, error, progress, compileAgain } = useDryRun(folder, upload, missingSetting ? null : input, paging.after)
  const publish = useMutation(PublishFolderDocument)
  const { discardEdits, checkbox } = useDiscardEdits(compilation?.diagnostics.find(({ code }) => code === 'EDITS_NOT_PULLED')?.message)
  const [confirming, setConfirming] = useState<CompilationFragment>()

  async function submit({ previous }: CompilationFragment) {
    setConfirming(undefined)
    // The server refuses if the channel has moved since this diff was made.
    const expected = { expectedRevision: previous?.revision.hash ?? '', expectedRelease: previous?.id }
    const answer = await publish.run({ input: { ...upload.input(), ...input, ...expected, note, discardEdits }, withDiff: false })
    const release = answer?.revisionPublish.release
    if (!release) return compileAgain()
    toast(`Published ${release.settingKey} on ${release.channel}`)
    navigate(worldHref({ setting: release.settingKey, channel: release.channel }, '/releases'))
  }

  return (
    <>
      <div className="toolbar fill">
        {fields}
        <TextField label="Note" value={note} onChange={setNote} placeholder="Why, for the history" />
        <Button
          variant="primary"
          busy={publish.pending}
          disabled={!compilation?.changed || isTyping}
          onClick={() => compilation && (replacesMost(compilation) ? setConfirming(compilation) : submit(compilation))}
        >
          Publish to {channel}
        </Button>
      </div>
      <ErrorNotice error={publish.error} />
      <ErrorNotice error={error} retry={compileAgain} />
      {missingSetting && (
        <Notice tone="warn">This folder has no setting “{missingSetting}”. Choose one that it has, or drop another.</Notice>
      )}
      {!compilation && !error && !missingSetting && (progress ? <Uploading {...progress} /> : <Loading />)}
      {compilation && <Summary compilation={compilation} channel={channel} />}
      {compilation && <Diagnostics diagnostics={compilation.diagnostics} folder={folder} />}
      {checkbox}
      {compilation?.changed && compilation.diff && (
        <>
          <SettingChanges changes={compilation.settingChanges} />
          <Diff
            diff={compilation.diff}
            paging={paging}
            ifRulesChange={<Sheets compilation={compilation} channel={channel} input={{ ...upload.input(), ...input }} />}
          />
        </>
      )}
      {confirming && (
        <ReplaceDialog
          compilation={confirming}
          channel={channel}
          onSubmit={() => submit(confirming)}
          onClose={() => setConfirming(undefined)}
        />
      )}
    </>
  )
}

function Sheets({ compilation, channel, input }: { compilation: CompilationFragment; channel: string; input: RevisionPublishInput }) {
  const { settingKey: setting, diff } = compilation
  const query = useSheetDryRun([setting, channel, diff?.from, diff?.to], async (signal) => {
    const { revisionPublish } = await request(
      PublishSheetDryRunsDocument,
      { input: { ...input, dryRun: true }, setting, channel },
      { signal },
    )
    const [refusal] = revisionPublish.userErrors
    if (refusal) throw new Error(refusal.message)
    return { reports: revisionPublish.diff?.sheetDryRuns ?? [] }
  })
  return <SheetDryRun query={query} />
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

function Summary({ compilation, channel }: { compilation: CompilationFragment; channel: string }) {
  const { userErrors, diagnostics, changed, settingKey, previous } = compilation
  const errors = diagnostics.filter(({ severity }) => severity === 'ERROR').length
  const target = (
    <>
      <strong>{settingKey}</strong> on the channel <strong>{channel}</strong>
    </>
  )
  if (errors > 0)
    return <Notice tone="bad">The folder has {plural(errors, 'error')}. Nothing was published: mend the files, and drop it again.</Notice>
  if (userErrors[0]) return <ErrorNotice error={userErrors[0]} />
  if (!changed) return <Notice>There is nothing to publish: {target} already has exactly this.</Notice>
  return (
    <Notice tone="good">
      It compiles{diagnostics.length > 0 && `, with ${plural(diagnostics.length, 'warning')}`}.{' '}
      {previous ? 'This is what would change in' : 'This would be the first release of'} {target}.
    </Notice>
  )
}
