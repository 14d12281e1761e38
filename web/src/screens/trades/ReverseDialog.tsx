import { useState, type ReactNode } from 'react'
import { ok, useIdempotent } from '@/api/hooks'
import { FormDialog, ReasonField, toast } from '@/ui'

interface Props {
  title: string
  /** What to say once it is reversed. */
  done: string
  send: (input: { reason: string; idempotencyKey: string }) => Promise<object | undefined>
  pending: boolean
  error?: { message: string }
  onClose: () => void
  children: ReactNode
}

/** Asks for a reason, and reverses a trade or a transaction. */
export function ReverseDialog({ done, send, children, ...dialog }: Props) {
  const [reason, setReason] = useState('')
  const sendOnce = useIdempotent()
  async function submit() {
    if (!ok(await sendOnce(reason, (idempotencyKey) => send({ reason, idempotencyKey })))) return
    toast(done)
    dialog.onClose()
  }
  return (
    <FormDialog danger submitLabel="Reverse" onSubmit={submit} {...dialog}>
      {children}
      <ReasonField required value={reason} onChange={setReason} />
    </FormDialog>
  )
}
