import { useRef } from 'react'
import { ApiError, fetchOk, request } from '@/api/client'
import { blobAddress, hash } from '@/screens/publish/upload'
import { Button, download } from '@/ui'
import type { OpenedDraft } from './draft'
import { EditDraftDocument } from './drafts.generated'

export interface DraftFile {
  path: string
  sha256: string
}

export async function downloadFile({ settingKey }: OpenedDraft, { path, sha256 }: DraftFile) {
  const response = await fetchOk(blobAddress(settingKey, sha256))
  download(path.slice(path.lastIndexOf('/') + 1), await response.blob(), 'application/octet-stream')
}

/** Puts a file into a draft in place of the one with the expected hash, which is empty for none. Returns the new file's hash. */
export async function putFile({ id, settingKey, outbox }: OpenedDraft, path: string, file: File, expectedSha256: string): Promise<string> {
  const sha256 = await hash(file)
  await fetchOk(blobAddress(settingKey, sha256), { method: 'PUT', body: file })
  const input = { draft: id, changes: [], files: [{ path, sha256, expectedSha256 }] }
  const { draft, addedCount, userErrors } = (await request(EditDraftDocument, { input })).draftEdit
  if (userErrors[0]) throw new ApiError(userErrors[0].code, userErrors[0].message)
  if (draft && addedCount > 0) outbox.noteSaved(draft.editVersion)
  return sha256
}

/** A button that asks for a file. */
export function ChooseFile({ label, busy, onChoose }: { label: string; busy: boolean; onChoose: (file: File) => void }) {
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <Button small busy={busy} onClick={() => input.current?.click()}>
        {label}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) onChoose(target.files[0])
          // Otherwise choosing the same file again would not be noticed.
          target.value = ''
        }}
      />
    </>
  )
}
