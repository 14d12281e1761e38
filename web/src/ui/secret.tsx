import type { ReactNode } from 'react'
import { Button, CopyButton } from './controls'
import { Dialog } from './dialog'
import { Notice } from './states'

export function SecretDialog({
  title,
  secret,
  onClose,
  children,
}: {
  title: string
  secret: string
  onClose: () => void
  children?: ReactNode
}) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Notice tone="warn">Copy it now. It is shown only once. {children}</Notice>
      <code className="code secret">{secret}</code>
      <div className="spread">
        <CopyButton text={secret} />
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  )
}
