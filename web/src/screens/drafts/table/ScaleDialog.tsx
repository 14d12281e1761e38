import { useState } from 'react'
import { FormDialog, plural, TextField } from '@/ui'

export function ScaleDialog({ count, onScale, onClose }: { count: number; onScale: (percent: number) => void; onClose: () => void }) {
  const [percent, setPercent] = useState('')
  function submit() {
    onScale(Number(percent))
    onClose()
  }
  return (
    <FormDialog title={`Change ${plural(count, 'number')}`} submitLabel="Change" onSubmit={submit} onClose={onClose}>
      <TextField
        label="By percent"
        type="number"
        step="any"
        min={-100}
        max={1_000_000}
        required
        value={percent}
        onChange={setPercent}
        hint="10 adds a tenth, and -25 takes a quarter off. In a column of integers the results are rounded."
      />
    </FormDialog>
  )
}
