import { useState } from 'react'
import { ok, useMutation } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { FormDialog, ReasonField, toast } from '@/ui'
import { ShopPauseDocument, ShopResetDocument, ShopResumeDocument, type ShopHeadFragment } from './shops.generated'

export function ResetDialog({ shop, onClose }: { shop: ShopHeadFragment; onClose: () => void }) {
  const world = useWorld()
  const [reason, setReason] = useState('')
  const reset = useMutation(ShopResetDocument)
  async function submit() {
    if (!ok(await reset.run({ input: { ...world, shop: shop.key, reason } }))) return
    toast('The shop was reset')
    onClose()
  }
  return (
    <FormDialog
      title={`Reset ${shop.title.plain} on ${world.channel}?`}
      submitLabel="Reset"
      danger
      onSubmit={submit}
      onClose={onClose}
      pending={reset.pending}
      error={reset.error}
    >
      <p>Every stock is refilled, the limits are cleared and the pools are drawn again. This cannot be undone.</p>
      <ReasonField value={reason} onChange={setReason} />
    </FormDialog>
  )
}

interface PauseProps {
  shop: string
  /** Left out for the whole shop. */
  item?: string
  name: string
  resume: boolean
  onClose: () => void
}

export function PauseDialog({ shop, item, name, resume, onClose }: PauseProps) {
  const world = useWorld()
  const [reason, setReason] = useState('')
  const pausing = useMutation(ShopPauseDocument)
  const resuming = useMutation(ShopResumeDocument)
  const change = resume ? resuming : pausing
  const verb = resume ? 'Resume' : 'Pause'
  async function submit() {
    if (!ok(await change.run({ input: { ...world, shop, item, reason } }))) return
    toast(`${name} is ${resume ? 'resumed' : 'paused'}`)
    onClose()
  }
  return (
    <FormDialog
      title={`${verb} ${name}`}
      submitLabel={verb}
      onSubmit={submit}
      onClose={onClose}
      pending={change.pending}
      error={change.error}
    >
      <p>
        {resume ? 'Players can trade again.' : 'Nobody can buy or sell until you resume it.'} A shop’s pause and those of its items are
        separate.
      </p>
      <ReasonField required value={reason} onChange={setReason} />
    </FormDialog>
  )
}
