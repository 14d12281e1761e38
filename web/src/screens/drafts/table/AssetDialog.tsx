import { useId, useState } from 'react'
import { useQuery, useTask } from '@/api/hooks'
import { FormDialog, Notice, TextField, toast } from '@/ui'
import { useDraft } from '../draft'
import { ChooseFile, putFile } from '../files'
import { Suggestions } from '../Suggestions'
import { DraftFilesDocument } from './table.generated'

const extensionOf = (path: string) => path.slice(path.lastIndexOf('.')).toLowerCase()
const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1)

/** Adds an asset to the draft, or replaces one. */
export function AssetDialog({ onClose }: { onClose: () => void }) {
  const draft = useDraft()
  const list = useId()
  const files = useQuery(DraftFilesDocument, { draft: draft.id }).data?.draft?.files
  const [file, setFile] = useState<File>()
  const [typed, setTyped] = useState<string>()
  const alike = files?.map(({ path }) => path).filter((path) => file && extensionOf(path) === extensionOf(file.name)) ?? []
  const path = typed ?? (file ? folderOf(alike[0] ?? '') + file.name : '')
  const replaced = files?.find((other) => other.path === path)
  const { run, pending, error } = useTask(async (chosen: File) => {
    await putFile(draft, path, chosen, replaced?.sha256 ?? '')
    toast(`Uploaded ${path}`)
    onClose()
  })
  return (
    <FormDialog
      title="Upload an asset"
      submitLabel={replaced ? 'Replace' : 'Upload'}
      disabled={!file || !files}
      onSubmit={() => file && run(file)}
      {...{ pending, error, onClose }}
    >
      <div className="row">
        <ChooseFile label="Choose a file" busy={false} onChoose={setFile} /> {file?.name}
      </div>
      <TextField
        label="Path"
        list={list}
        required
        value={path}
        onChange={setTyped}
        hint="Among the sources. It becomes an asset if a package lists that path as one."
      />
      <Suggestions id={list} text={path} options={alike} />
      {replaced && <Notice tone="warn">This replaces the file that has that path.</Notice>}
    </FormDialog>
  )
}
