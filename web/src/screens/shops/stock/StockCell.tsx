import { useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { ok, useMutation } from '@/api/hooks'
import { Button, formatCount, Meter, toast } from '@/ui'
import { StockSetDocument, type StockItemFragment } from './stock.generated'

/** Whose stock, in which shop. */
export interface StockTarget {
  setting: string
  channel: string
  shop: string
  player: string | null
}

export function StockCell({ item, target, editable }: { item: StockItemFragment; target: StockTarget; editable: boolean }) {
  const [editing, setEditing] = useState(false)
  const opener = useRef<HTMLButtonElement>(null)
  const { stock, stockMax } = item.state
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
  const [seen, setSeen] = useState(stock)
  const [draft, setDraft] = useState(String(stock))
  const save = useMutation(StockSetDocument)
  const conflict = save.error?.code === 'STOCK_CONFLICT'

  async function submit() {
    const answer = await save.run({ input: { ...target, item: item.key, stock: Number(draft), expectedStock: seen } })
    const refusal = answer?.shopStockSet.userErrors[0]
    if (refusal?.__typename === 'StockRefusal' && refusal.code === 'STOCK_CONFLICT') setSeen(refusal.state.stock ?? seen)
    if (!ok(answer)) return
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
      <Button type="submit" small variant={conflict ? 'danger' : 'primary'} busy={save.pending}>
        {conflict ? 'Overwrite' : 'Save'}
      </Button>
      <Button small onClick={onClose}>
        Cancel
      </Button>
      {save.error && (
        <p role="alert" className="stock-problem sentence">
          {conflict ? `Conflict: the stock changed to ${formatCount(seen)} while you were editing. Nothing was saved.` : save.error.message}
        </p>
      )}
    </form>
  )
}
