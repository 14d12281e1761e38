import { useId, useLayoutEffect, useRef, type FormEvent, type ReactNode } from 'react'
import { Button } from './controls'
import { Icon } from './icon'
import { ErrorNotice } from './states'

interface DialogProps {
  title: string
  onClose: () => void
  wide?: boolean
  children?: ReactNode
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, wide, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null)
  const titleId = useId()
  useLayoutEffect(() => {
    const dialog = ref.current
    dialog?.showModal()
    dialog?.querySelector<HTMLElement>('input:enabled, select:enabled, textarea:enabled')?.focus()
    return () => dialog?.close()
  }, [])
  return (
    <dialog
      ref={ref}
      className={wide ? 'dialog broad' : 'dialog'}
      aria-labelledby={titleId}
      onClose={() => ref.current?.open === false && onClose()}
    >
      <div className="dialog-head">
        <h2 id={titleId}>{title}</h2>
        <Button small variant="ghost" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </Button>
      </div>
      <div className="dialog-body stack">{children}</div>
    </dialog>
  )
}

interface FormDialogProps extends DialogProps {
  onSubmit: () => unknown
  submitLabel: string
  pending?: boolean
  error?: { message: string }
  danger?: boolean
  disabled?: boolean
}

export function FormDialog({ onSubmit, submitLabel, pending, error, danger, disabled, children, ...dialog }: FormDialogProps) {
  function submit(event: FormEvent) {
    event.preventDefault()
    event.stopPropagation()
    onSubmit()
  }
  return (
    <Dialog {...dialog}>
      <form className="stack" onSubmit={submit}>
        {children}
        <div className="dialog-foot">
          <ErrorNotice error={error} />
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={pending} disabled={disabled}>
            {submitLabel}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}
