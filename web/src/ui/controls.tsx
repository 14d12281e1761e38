import type { ButtonHTMLAttributes, ReactNode } from 'react'
import { Icon } from './icon'
import { toast } from './toast'

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad'

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: 'primary' | 'danger' | 'ghost'
  small?: boolean
  busy?: boolean
}

export function Button({ variant, small, busy, disabled, className, children, ...rest }: ButtonProps) {
  const classes = ['button', variant, small && 'compact', className].filter(Boolean).join(' ')
  return (
    <button type="button" className={classes} disabled={disabled || busy} {...rest}>
      {busy && <span className="spinner" />}
      {children}
    </button>
  )
}

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`badge ${tone}`}>{children}</span>
}

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text)
      toast('Copied')
    } catch {
      toast('The browser does not allow copying here. Select the text and copy it.')
    }
  }
  return (
    <Button small onClick={copy}>
      <Icon name="copy" size={14} /> {label}
    </Button>
  )
}
