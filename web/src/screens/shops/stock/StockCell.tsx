import { useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { Button, formatCount, Message, Meter, toast } from '@/ui'
import type { StockItemFragment } from './stock.generated'
import { useStockUpdate, type StockTarget } from './useStockUpdate'

export function StockCell({ item, target, editable }: { item: StockItemFragment; target: StockTarget; editable: boolean }) {
  const [editing, setEditing] = useState(false)
  const opener = useRef<HTMLButtonElement>(null)
  const { stock, stockMax, reserved } = item.state
  if (stock === null || stockMax === null) return <span className="muted">Unlimited</span>

  function close() {
    flushSync(() => setEditing(false))
    opener.current?.focus()
  }
  if (editing) return <StockForm item={item} target={target} stock={stock} stockMax={stockMax} onClose={close} />

  const level = `${formatCount(stock)} / ${formatCount(stockMax)}`
  return (
    <span className="stock-level">
      {editable ? (
        <button
          ref={opener}
          type="button"
          className="stock-edit"
          aria-label={`${level}, edit stock of ${item.name.plain}`}
          onClick={() => setEditing(true)}
        >
          {level}
        </button>
      ) : (
        <span className="figures nowrap">{level}</span>
      )}
      <Meter value={stock} max={stockMax} low={stock <= stockMax / 5} />
      {reserved > 0 && <span className="muted small">{formatCount(reserved)} reserved</span>}
    </span>
  )
}

interface FormProps {
  item: StockItemFragment
  target: StockTarget
  stock: number
  stockMax: number
  onClose: () => void
}

function StockForm({ item, target, stock, stockMax, onClose }: FormProps) {
  // The stock that the operator saw. Live changes must not move it, or a colleague's edit would be overwritten unseen.
  const [seen] = useState(stock)
  const [draft, setDraft] = useState(String(stock))
  const update = useStockUpdate(target)

  async function submit() {
    if (!(await update.save([{ item: item.key, stock: Number(draft), expectedStock: seen }]))) return
    toast(`The stock of ${item.name.plain} is now ${draft}`)
    onClose()
  }
  return (
    <form
      className="stock-form"
      onSubmit={(event) => {
        event.preventDefault()
        void submit()
      }}
    >
      <input
        type="number"
        aria-label={`Stock of ${item.name.plain}`}
        min={0}
        max={stockMax}
        required
        autoFocus
        value={draft}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={(event) => event.key === 'Escape' && onClose()}
      />
      <Button type="submit" small variant={update.overwrites ? 'danger' : 'primary'} busy={update.pending}>
        {update.overwrites ? 'Overwrite' : 'Save'}
      </Button>
      <Button small onClick={onClose}>
        Cancel
      </Button>
      {update.conflict && (
        <p role="alert" className="stock-problem">
          Conflict: the stock changed to {formatCount(stock)} while you were editing. Overwrite sets your number, whatever the stock is by
          then.
        </p>
      )}
      {update.error && (
        <p role="alert" className="stock-problem">
          <Message text={update.error.message} />
        </p>
      )}
    </form>
  )
}
