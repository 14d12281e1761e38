import { useState } from 'react'
import { request } from '@/api/client'
import { ok, useMutation, useTask } from '@/api/hooks'
import type { FileInput, TableFormat } from '@/api/schema.generated'
import { useStore } from '@/api/store'
import { Button, Checkbox, Dialog, download, ErrorNotice, FileField, Notice, plural, Table, TextField, toast } from '@/ui'
import { DiagnosticList } from '../DiagnosticList'
import { useDraft } from '../draft'
import { ChooseFile, downloadFile, putFile, type DraftFile } from '../files'
import { describe, showValue } from '../values'
import { DraftTableFileDocument, ImportTableDocument, type ImportTableMutation } from './table.generated'

const mostPreviewed = 100

export function SpreadsheetDialog({ kind, workbooks, onClose }: { kind: string; workbooks: DraftFile[]; onClose: () => void }) {
  const { id, canEdit, outbox } = useDraft()
  const unsaved = useStore(outbox.state).waiting.length > 0
  const save = useTask(async (format: TableFormat) => {
    const file = (await request(DraftTableFileDocument, { draft: id, kind, format })).draft?.table.download
    if (!file) throw new Error(`There are no ${kind} to download.`)
    download(
      file.name,
      Uint8Array.from(atob(file.base64), (byte) => byte.charCodeAt(0)),
      'application/octet-stream',
    )
  })
  return (
    <Dialog wide title={`Edit ${kind} in a spreadsheet`} onClose={onClose}>
      {workbooks.length > 0 && <h3>Workbooks among the sources</h3>}
      {workbooks.map((file) => (
        <Workbook key={file.path} file={file} />
      ))}
      {workbooks.length > 0 && <h3>The whole kind</h3>}
      <div className="spread">
        <p className="muted">Download the table, edit it, and upload it here. Only the cells that you have edited become changes.</p>
        <div className="row">
          <Button disabled={save.pending || unsaved} onClick={() => save.run('XLSX')}>
            Download xlsx
          </Button>
          <Button disabled={save.pending || unsaved} onClick={() => save.run('CSV')}>
            Download CSV
          </Button>
        </div>
      </div>
      <ErrorNotice error={save.error} />
      {canEdit && <Import kind={kind} onDone={onClose} />}
    </Dialog>
  )
}

interface Upload {
  file?: FileInput
  encoding: string
  overwrite: boolean
}

function Import({ kind, onDone }: { kind: string; onDone: () => void }) {
  const { id, outbox } = useDraft()
  const [upload, setUpload] = useState<Upload>({ encoding: '', overwrite: false })
  const [preview, setPreview] = useState<ImportTableMutation['draftTableImport']>()
  const { run, pending, error, reset } = useMutation(ImportTableDocument)

  async function send(next: Upload, dryRun: boolean) {
    const { file, encoding, overwrite } = next
    setUpload(next)
    reset()
    const answer = file && (await run({ input: { draft: id, kind, file, encoding: encoding.trim() || null, overwrite, dryRun } }))
    setPreview(answer?.draftTableImport)
    if (dryRun || !answer?.draftTableImport.draft || !ok(answer)) return
    const { draft, changeCount } = answer.draftTableImport
    if (changeCount > 0) outbox.noteSaved(draft.editVersion)
    toast(`Added ${plural(changeCount, 'change')}`)
    onDone()
  }
  const clashes = upload.overwrite || preview?.diagnostics.some(({ code }) => code === 'EDIT_CONFLICT')
  const asksEncoding = (error || upload.encoding) && !upload.file?.path.toLowerCase().endsWith('.xlsx')
  return (
    <>
      <FileField
        label="The edited file"
        hint="xlsx, CSV or TSV. You see its changes before they are added."
        onChange={([file]) => void send({ ...upload, file, overwrite: false }, true)}
      />
      {asksEncoding && (
        <TextField
          label="Encoding, if it is not UTF-8"
          placeholder="windows-1252"
          value={upload.encoding}
          onChange={(encoding) => setUpload({ ...upload, encoding })}
          onBlur={() => void send(upload, true)}
        />
      )}
      <DiagnosticList diagnostics={preview?.diagnostics ?? []} />
      {clashes && (
        <Checkbox
          label="Replace the values that others have changed since the download"
          checked={upload.overwrite}
          onChange={(overwrite) => void send({ ...upload, overwrite }, true)}
        />
      )}
      {preview && !error && (
        <Table
          label="Changes in the file"
          rows={preview.changes.slice(0, mostPreviewed)}
          rowKey={describe}
          empty={<Notice>No cell differs from the download.</Notice>}
          columns={[
            { header: preview.changeCount > mostPreviewed ? `The first ${mostPreviewed} changes` : 'Where', cell: describe },
            { header: 'Before', cell: ({ before }) => <code className="breakable">{showValue(before)}</code> },
            { header: 'After', cell: ({ after }) => <code className="breakable">{showValue(after)}</code> },
          ]}
        />
      )}
      <div className="dialog-foot">
        <ErrorNotice error={error} />
        <Button variant="primary" busy={pending} disabled={!preview?.changeCount || !!error} onClick={() => void send(upload, false)}>
          Add {preview?.changeCount && !error ? plural(preview.changeCount, 'change') : 'changes'}
        </Button>
      </div>
    </>
  )
}

/** A workbook is replaced as a whole, unless it has changed since this browser downloaded it. */
function Workbook({ file: { path, sha256 } }: { file: DraftFile }) {
  const draft = useDraft()
  const downloaded = `lorekeep.downloaded.${draft.settingKey}.${path}`
  const [chosen, setChosen] = useState<File>()
  const save = useTask(async () => {
    await downloadFile(draft, { path, sha256 })
    localStorage.setItem(downloaded, sha256)
  })
  const replace = useTask(async ({ file, expected }: { file: File; expected: string }) => {
    setChosen(file)
    localStorage.setItem(downloaded, await putFile(draft, path, file, expected))
    toast(`Replaced ${path}`)
  })
  return (
    <>
      <div className="spread">
        <code>{path}</code>
        <div className="row">
          <Button small busy={save.pending} onClick={() => save.run()}>
            Download the workbook
          </Button>
          {draft.canEdit && (
            <ChooseFile
              label="Replace the workbook"
              busy={replace.pending}
              onChoose={(file) => replace.run({ file, expected: localStorage.getItem(downloaded) ?? sha256 })}
            />
          )}
        </div>
      </div>
      {replace.error?.code === 'EDIT_CONFLICT' && chosen ? (
        <Notice tone="bad">
          <div className="spread">
            <span>Somebody has changed this workbook since you downloaded it. Download it again, and repeat your edits there.</span>
            <Button small onClick={() => replace.run({ file: chosen, expected: sha256 })}>
              Replace theirs
            </Button>
          </div>
        </Notice>
      ) : (
        <ErrorNotice error={save.error ?? replace.error} />
      )}
    </>
  )
}
