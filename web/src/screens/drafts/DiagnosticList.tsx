import { useState } from 'react'
import { Button, formatCount, Notice } from '@/ui'
import type { ListedDiagnosticFragment } from './drafts.generated'

export function DiagnosticList({ diagnostics }: { diagnostics: ListedDiagnosticFragment[] }) {
  const [shown, setShown] = useState(10)
  return (
    <>
      {diagnostics.slice(0, shown).map(({ severity, code, message, file, line }, index) => (
        <Notice key={index} tone={severity === 'ERROR' ? 'bad' : 'warn'}>
          <div>{message}</div>
          <code>{[code, file && line > 0 ? `${file}:${line}` : file].filter(Boolean).join(' · ')}</code>
        </Notice>
      ))}
      {diagnostics.length > shown && <Button onClick={() => setShown(shown * 4)}>Show more of {formatCount(diagnostics.length)}</Button>}
    </>
  )
}
