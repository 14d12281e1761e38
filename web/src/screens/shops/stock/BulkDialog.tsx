import { useState } from 'react'
import { ok, useIdempotent, useMutation } from '@/api/hooks'
import { Button, formatCount, FormDialog, plural, ReasonField, Select, Table, TextField, toast } from '@/ui'
import { StockUpdateDocument, type StockItemFragment } from './stock.generated'
import type { StockTarget } from './StockCell'

const modes = [
  { value: 'fill', label: 'Fill up' },
  { value: 'set', label: 'Set to' },
  { value: 'add', label: 'Add' },
  { value: 'remove', label: 'Remove' },
]

function resultOf({ state }: StockItemFragment, mode: string, units: number): number {
  const stock = state.stock ?? 0
  if (mode === 'fill') return state.stockMax ?? 0
  if (mode === 'set') return units
  return mode === 'add' ? stock + units : stock - units
}

interface Props {
  items: StockItemFragment[]
  target: StockTarget
  onClose: () => void
  onDone: () => void
}

export function BulkDialog({ items, target: { player, ...shop }, onClose, onDone }: Props) {
  // The stocks as the operator saw them; the server refuses to replace any that have moved since.
  const [seen, setSeen] = useState(items)
  const [mode, setMode] = useState('fill')
  const [amount, setAmount] = useState('')
  const [reason, setReason] = useState('')
  const update = useMutation(StockUpdateDocument)
  const sendOnce = useIdempotent()
  const units = Number(amount)

  async function submit() {
    const changes = seen.map((item) =>
      mode === 'add' || mode === 'remove'
        ? { item: item.key, player, add: mode === 'add' ? units : -units }
        : { item: item.key, player, stock: resultOf(item, mode, units), expectedStock: item.state.stock },
    )
    const input = { ...shop, changes, reason }
    if (!ok(await sendOnce(input, (idempotencyKey) => update.run({ input: { ...input, idempotencyKey } })))) return
    toast(`Changed ${plural(changes.length, 'stock')}`)
    onDone()
    onClose()
  }
  function reload() {
    setSeen(items)
    update.reset()
  }
  return (
    <FormDialog
      title={`Edit ${plural(seen.length, 'stock')}`}
      submitLabel="Apply"
      onSubmit={submit}
      onClose={onClose}
      pending={update.pending}
      error={update.error}
    >
      <div className="toolbar">
        <Select label="Change" value={mode} onChange={setMode} options={modes} />
        {mode !== 'fill' && <TextField label="Units" type="number" min={0} required value={amount} onChange={setAmount} />}
      </div>
      <Table
        label="Changes"
        rows={seen}
        rowKey={(item) => item.key}
        columns={[
          { header: 'Item', cell: (item) => item.name.plain },
          { header: 'Before', numeric: true, cell: (item) => formatCount(item.state.stock ?? 0) },
          {
            header: 'After',
            numeric: true,
            cell: (item) =>
              mode === 'fill' || amount ? <After stock={resultOf(item, mode, units)} max={item.state.stockMax ?? 0} /> : '—',
          },
        ]}
      />
      <ReasonField value={reason} onChange={setReason} />
      {update.error?.code === 'STOCK_CONFLICT' && <Button onClick={reload}>Load the current stocks</Button>}
    </FormDialog>
  )
}

function After({ stock, max }: { stock: number; max: number }) {
  if (stock >= 0 && stock <= max) return <strong>{formatCount(stock)}</strong>
  return <span className="stock-problem">{`${formatCount(stock)} is outside 0–${formatCount(max)}`}</span>
}
