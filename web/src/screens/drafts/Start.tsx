import { useState } from 'react'
import { useMutation, useQuery } from '@/api/hooks'
import { useNavigate } from '@/shell/navigation'
import { useCan, useCanChangeChannel } from '@/shell/session'
import { useWorld, worldHref } from '@/shell/world'
import { Button, FormDialog, Select, TextField } from '@/ui'
import { CreateDraftDocument, OpenDraftsDocument } from './drafts.generated'

/** The address of a page of a draft, below its setting. */
export const draftPage = (id: string, page = '') => `/drafts/${encodeURIComponent(id)}${page}`

/** The page of a draft that shows a kind's table or, with a key, one definition's form. */
export function definitionsPage(kind: string, key?: string): string {
  return `/definitions?${new URLSearchParams(key === undefined ? { kind } : { kind, key })}`
}

/** Opens a page of a draft that the person chooses or starts. */
export function EditButton({ page, forTranslators }: { page: string; forTranslators?: boolean }) {
  const world = useWorld()
  const [choosing, setChoosing] = useState(false)
  const { data, error } = useQuery(OpenDraftsDocument, choosing ? world : null)
  const canChange = useCanChangeChannel()(world.channel)
  const can = useCan()
  const hasRole = can('AUTHOR', 'EDITOR') || (forTranslators && can('TRANSLATOR'))
  if (!hasRole || !canChange) return null
  const drafts = data?.setting?.drafts.nodes.filter(({ channel }) => channel === world.channel) ?? []
  return (
    <>
      <Button variant="primary" onClick={() => setChoosing(true)}>
        Edit
      </Button>
      {(data || error) && <StartDialog title="Edit in a draft" {...{ drafts, page }} onClose={() => setChoosing(false)} />}
    </>
  )
}

interface Props {
  title: string
  /** The drafts that may be chosen instead of a new one. */
  drafts: { id: string; key: string }[]
  page?: string
  onClose: () => void
}

export function StartDialog({ title, drafts, page, onClose }: Props) {
  const world = useWorld()
  const navigate = useNavigate()
  const [chosen, setChosen] = useState(drafts[0]?.id ?? '')
  const [key, setKey] = useState('')
  const { run, pending, error } = useMutation(CreateDraftDocument)
  async function submit() {
    const id = chosen || (await run({ input: { ...world, key: key.trim() } }))?.draftCreate.draft?.id
    if (id) navigate(worldHref(world, draftPage(id, page)))
  }
  return (
    <FormDialog submitLabel={chosen ? 'Open' : 'Start'} onSubmit={submit} {...{ title, pending, error, onClose }}>
      {drafts.length > 0 && (
        <Select
          label="Draft"
          value={chosen}
          onChange={setChosen}
          options={[...drafts.map(({ id, key }) => ({ value: id, label: key })), { value: '', label: 'A new draft' }]}
        />
      )}
      {!chosen && (
        <TextField
          label="Name"
          value={key}
          onChange={setKey}
          required
          maxLength={80}
          placeholder="Spring balance"
          hint={`It starts from the sources of ${world.channel}.`}
        />
      )}
    </FormDialog>
  )
}
