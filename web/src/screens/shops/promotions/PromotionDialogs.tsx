import { useState } from 'react'
import { ok, useMutation } from '@/api/hooks'
import type { PromotionSides } from '@/api/schema.generated'
import { useWorld } from '@/shell/world'
import { Checkbox, FormDialog, hoursFromNow, Notice, ReasonField, showWarnings, Select, TextField, toast, toInstant } from '@/ui'
import type { ShopHeadFragment } from '../shops.generated'
import { PromotionEndDocument, PromotionStartDocument, type ShopPromotionFragment } from './promotions.generated'

export const sides: Record<PromotionSides, string> = {
  BUY: 'What players buy',
  SELL: 'What players sell',
  BOTH: 'What players buy and sell',
}

const discountHints: Record<PromotionSides, string> = {
  BUY: 'Lowers what players pay.',
  SELL: 'Lowers what players are paid.',
  BOTH: 'Lowers what players pay, and what they are paid.',
}

interface StartProps {
  shop: ShopHeadFragment
  onStarted: (warnings: string[]) => void
  onClose: () => void
}

export function StartDialog({ shop, onStarted, onClose }: StartProps) {
  const world = useWorld()
  const [form, setForm] = useState(() => ({
    key: '',
    displayName: '',
    discountPercent: '10',
    bonusPercent: '',
    startsAt: '',
    endsAt: hoursFromNow(24),
    reason: '',
  }))
  const [appliesTo, setAppliesTo] = useState<PromotionSides>('BUY')
  const [items, setItems] = useState<string[] | null>(null)
  const coversSales = appliesTo !== 'BUY'
  const start = useMutation(PromotionStartDocument)
  const field = (name: keyof typeof form) => ({ value: form[name], onChange: (value: string) => setForm({ ...form, [name]: value }) })

  async function submit() {
    const times = { startsAt: toInstant(form.startsAt) || null, endsAt: toInstant(form.endsAt) || null }
    const percents = {
      discountPercent: form.discountPercent || '0',
      bonusPercent: (coversSales && Number(form.bonusPercent) > 0 && form.bonusPercent) || null,
    }
    const answer = await start.run({ input: { ...world, shop: shop.key, ...form, ...times, ...percents, appliesTo, items } })
    if (!answer || !ok(answer)) return
    toast('The sale is set')
    onStarted(answer.shopPromotionStart.warnings)
    onClose()
  }
  return (
    <FormDialog
      title="Start a sale"
      submitLabel="Start"
      wide
      onSubmit={submit}
      onClose={onClose}
      pending={start.pending}
      error={start.error}
      disabled={items?.length === 0}
    >
      <Select
        label="Covers"
        value={appliesTo}
        onChange={(value) => setAppliesTo(value as PromotionSides)}
        options={Object.entries(sides).map(([value, label]) => ({ value, label }))}
      />
      <div className="split">
        <TextField label="Key" hint="Unique in this shop, such as spring_sale." required {...field('key')} />
        <TextField label="Name for players" hint="Optional. It may use MiniMessage tags." {...field('displayName')} />
        <TextField
          label="Discount (%)"
          hint={discountHints[appliesTo]}
          type="number"
          min={0}
          max={100}
          step="any"
          {...field('discountPercent')}
        />
        <TextField
          label="Bonus (%)"
          hint="Raises what sellers are paid, if the promotion covers what players sell."
          type="number"
          min={0}
          max={10000}
          step="any"
          disabled={!coversSales}
          {...field('bonusPercent')}
        />
        <TextField label="Starts" hint="Leave it empty to start at once." type="datetime-local" {...field('startsAt')} />
        <TextField label="Ends" hint="Leave it empty to run until someone ends it." type="datetime-local" {...field('endsAt')} />
      </div>
      {coversSales && Number(form.discountPercent) > 0 && (
        <Notice tone="warn">
          Players will be paid {form.discountPercent}% less for what they sell. To pay them more, clear the discount and give a bonus.
        </Notice>
      )}
      <Checkbox label="Every item" checked={!items} onChange={(all) => setItems(all ? null : [])} />
      {items && (
        <div className="row" role="group" aria-label="Items">
          {shop.state.itemKeys.map((key) => (
            <Checkbox
              key={key}
              label={key}
              checked={items.includes(key)}
              onChange={(on) => setItems(on ? [...items, key] : items.filter((other) => other !== key))}
            />
          ))}
        </div>
      )}
      <ReasonField required {...field('reason')} />
    </FormDialog>
  )
}

export function EndDialog({ shop, promotion, onClose }: { shop: string; promotion: ShopPromotionFragment; onClose: () => void }) {
  const world = useWorld()
  const [reason, setReason] = useState('')
  const end = useMutation(PromotionEndDocument)
  async function submit() {
    const answer = await end.run({ input: { ...world, shop, key: promotion.key, reason } })
    if (!ok(answer)) return
    showWarnings(answer?.shopPromotionEnd.warnings)
    toast('The promotion has ended')
    onClose()
  }
  return (
    <FormDialog
      title={`End ${promotion.displayName.plain}`}
      submitLabel="End it"
      danger
      onSubmit={submit}
      onClose={onClose}
      pending={end.pending}
      error={end.error}
    >
      <p>The promotion stops now, for good.</p>
      <ReasonField required value={reason} onChange={setReason} />
    </FormDialog>
  )
}
