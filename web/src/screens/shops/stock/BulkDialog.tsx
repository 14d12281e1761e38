import { useState } from 'react'
import type { StockChangeInput } from '@/api/schema.generated'
import { formatCount, FormDialog, Notice, plural, ReasonField, Select, Table, TextField, toast } from '@/ui'
import type { StockItemFragment } from './stock.generated'
import { useStockUpdate, type StockTarget } from './useStockUpdate'

const modes = [
  { value: 'fill', label: 'Fill up' },
  { value: 'set', label: 'Set to' },
  { value: 'add', label: 'Add' },
  { value: 'remove', label: 'Remove' },
]

const mostOf = ({ state }: StockItemFragment) => Math.max((state.stockMax ?? 0) - state.reserved, 0)

function changeOf({ key: item, state }: StockItemFragment, mode: string, units: number): StockChangeInput {
  if (mode === 'fill') return { item, fill: true }
  if (mode === 'set') return { item, stock: units, expectedStock: state.stock }
  return { item, add: mode === 'add' ? units : -units }
}

function resultOf(item: StockItemFragment, { fill, stock, add }: StockChangeInput): number {
  return fill ? mostOf(item) : (stock ?? (item.state.stock ?? 0) + (add ?? 0))
}

interface Props {
  items: StockItemFragment[]
  target: StockTarget
  onClose: () => void
  onDone: () => void
}

export function BulkDialog({ items, target, onClose, onDone }: Props) {
  // The stocks as the operator saw them. "Set to" is refused once if any has moved since.
  const [seen] = useState(items)
  const [mode, setMode] = useState('fill')
  const [amount, setAmount] = useState('')
  const [reason, setReason] = useState('')
  const update = useStockUpdate(target)
  const overwrites = mode === 'set' && update.overwrites
  const change = (item: StockItemFragment) => changeOf(item, mode, Number(amount))

  async function submit() {
    if (!(await update.save(seen.map(change), reason))) return
    toast(`Changed ${plural(seen.length, 'stock')}`)
    onDone()
    onClose()
  }
  return (
    <FormDialog
      title={`Edit ${plural(seen.length, 'stock')}`}
      submitLabel={overwrites ? 'Overwrite' : 'Apply'}
      danger={overwrites}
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
        rows={seen.map((item) => items.find(({ key }) => key === item.key) ?? item)}
        rowKey={(item) => item.key}
        columns={[
          { header: 'Item', cell: (item) => item.name.plain },
          { header: 'Now', numeric: true, cell: (item) => formatCount(item.state.stock ?? 0) },
          {
            header: 'After',
            numeric: true,
            cell: (item) => (mode === 'fill' || amount ? <After stock={resultOf(item, change(item))} max={mostOf(item)} /> : '—'),
          },
        ]}
      />
      <ReasonField value={reason} onChange={setReason} />
      {update.conflict && overwrites && (
        <Notice tone="bad">A stock changed while you were editing. Overwrite sets your number, whatever the stocks are by then.</Notice>
      )}
    </FormDialog>
  )
}

function After({ stock, max }: { stock: number; max: number }) {
  if (stock >= 0 && stock <= max) return <strong>{formatCount(stock)}</strong>
  return <span className="stock-problem">{`${formatCount(stock)} is outside 0–${formatCount(max)}`}</span>
}
