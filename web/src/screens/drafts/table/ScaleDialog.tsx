import { useState } from 'react'
import { Checkbox, FormDialog, plural, TextField } from '@/ui'

interface Props {
  count: number
  onScale: (percent: number, rounds: boolean) => void
  onClose: () => void
}

export function ScaleDialog({ count, onScale, onClose }: Props) {
  const [percent, setPercent] = useState('')
  const [rounds, setRounds] = useState(true)
  function submit() {
    onScale(Number(percent), rounds)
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
        hint="10 adds a tenth, and -25 takes a quarter off."
      />
      <Checkbox label="Round in columns of integers" checked={rounds} onChange={setRounds} />
    </FormDialog>
  )
}
