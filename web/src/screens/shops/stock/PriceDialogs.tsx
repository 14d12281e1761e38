import { useState } from 'react'
import { ok, useMutation } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { FormDialog, hoursFromNow, MoneyField, ReasonField, showWarnings, TextField, toast, toInstant } from '@/ui'
import { PriceOverrideDocument, PriceRestoreDocument, type StockItemFragment } from './stock.generated'

interface Props {
  shop: string
  item: StockItemFragment
  onClose: () => void
}

const now = (price: string | null) => (price ? `Now ${price}` : undefined)

export function OverrideDialog({ shop, item, onClose }: Props) {
  const world = useWorld()
  const [buy, setBuy] = useState(item.state.priceOverride?.buyPrice ?? '')
  const [sell, setSell] = useState(item.state.priceOverride?.sellPrice ?? '')
  const [until, setUntil] = useState(() => hoursFromNow(24))
  const [reason, setReason] = useState('')
  const override = useMutation(PriceOverrideDocument)
  async function submit() {
    const input = { ...world, shop, item: item.key, buyPrice: buy || null, sellPrice: sell || null, until: toInstant(until), reason }
    const answer = await override.run({ input })
    if (!ok(answer)) return
    showWarnings(answer?.shopPriceOverride.warnings)
    toast('The new prices are in force')
    onClose()
  }
  return (
    <FormDialog
      title={`Override the prices of ${item.name.plain}`}
      submitLabel="Override"
      onSubmit={submit}
      onClose={onClose}
      pending={override.pending}
      error={override.error}
      disabled={!buy && !sell}
    >
      <MoneyField
        label="Buy price"
        hint="Empty keeps the content’s price; 0 takes it off sale."
        placeholder={now(item.state.listBuyPrice)}
        value={buy}
        onChange={setBuy}
      />
      <MoneyField
        label="Sell price"
        hint="Empty keeps the content’s price; 0 stops players selling it."
        placeholder={now(item.state.listSellPrice)}
        value={sell}
        onChange={setSell}
      />
      <TextField label="Until" hint="In your time zone." type="datetime-local" required value={until} onChange={setUntil} />
      <ReasonField required value={reason} onChange={setReason} />
    </FormDialog>
  )
}

export function RestoreDialog({ shop, item, onClose }: Props) {
  const world = useWorld()
  const [reason, setReason] = useState('')
  const restore = useMutation(PriceRestoreDocument)
  async function submit() {
    const answer = await restore.run({ input: { ...world, shop, item: item.key, reason } })
    if (!ok(answer)) return
    showWarnings(answer?.shopPriceRestore.warnings)
    toast('The content’s prices are back')
    onClose()
  }
  return (
    <FormDialog
      title={`Restore the prices of ${item.name.plain}`}
      submitLabel="Restore"
      onSubmit={submit}
      onClose={onClose}
      pending={restore.pending}
      error={restore.error}
    >
      <p>The override ends now, and the content’s prices return.</p>
      <ReasonField required value={reason} onChange={setReason} />
    </FormDialog>
  )
}
