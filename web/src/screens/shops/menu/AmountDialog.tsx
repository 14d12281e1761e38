import { useRef, useState } from 'react'
import { request } from '@/api/client'
import { useQuery, useSubscription, useTask, useThrottledRefetch } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Button, formatCount, formatMoney, FormDialog, Notice, TextField, toCents } from '@/ui'
import { StockWatchDocument } from '../stock/stock.generated'
import { AmountQuoteDocument, type AmountQuestionFragment, type AmountQuoteQuery } from './menu.generated'
import { parseQuantity } from './quantity'
import { boundOf, type Press } from './useMenu'

interface Props {
  dialog: AmountQuestionFragment
  shop: string
  player: string | null
  symbol: string
  problem?: string
  onAnswer: (press: Press) => Promise<void>
  onClose: () => void
}

const quotesIn = (data: AmountQuoteQuery | undefined) => data?.setting?.shop?.item

/**
 * Asks for a quantity, shows its total, and trades at no worse a total. If one unit has become
 * dearer since the dialog opened, or pays less, that must be accepted first: a quick typist never reads the total.
 */
export function AmountDialog({ dialog, shop, player, symbol, problem, onAnswer, onClose }: Props) {
  const { side, item } = dialog
  const [amount, setAmount] = useState(dialog.initialValue)
  const [accepted, setAccepted] = useState((side === 'BUY' ? item.buyOne : item.sellOne).total)
  const quantity = parseQuantity(amount)
  const target = { ...useWorld(), shop, player }
  const variables = { ...target, item: item.key, side, quantity: quantity ?? 1 }
  const query = useQuery(AmountQuoteDocument, variables)
  useSubscription(StockWatchDocument, target, useThrottledRefetch(query, 300))
  const quotes = quotesIn(query.data)
  const shown = quotes?.all.quantity === variables.quantity ? quotes : undefined

  function isWorse(price: string | null | undefined): boolean {
    if (price == null) return false
    if (accepted === null) return true
    return side === 'BUY' ? toCents(price) > toCents(accepted) : toCents(price) < toCents(accepted)
  }
  async function quotedPress(): Promise<Press | undefined> {
    const quoted = shown ?? quotesIn(await request(AmountQuoteDocument, variables))
    if (!isWorse(quoted?.one.total)) return { click: 'LEFT_CLICK', amount, ...boundOf(side, quoted?.all.total ?? accepted) }
    query.refetch()
  }
  // After a lost reply the same press is sent again. With a newer total it would be a second trade.
  const sent = useRef<Press>(undefined)
  const answer = useTask(async () => {
    if (sent.current?.amount !== amount) sent.current = await quotedPress()
    if (sent.current) await onAnswer(sent.current)
  })

  const money = (total: string | null) => <bdi>{formatMoney(total, symbol)}</bdi>
  const error = answer.error?.message ?? problem
  return (
    <FormDialog
      title={dialog.prompt.plain}
      submitLabel={dialog.confirm.plain}
      pending={answer.pending}
      disabled={isWorse(quotes?.one.total)}
      onSubmit={answer.run}
      onClose={onClose}
    >
      <TextField label={dialog.label.plain} inputMode="numeric" maxLength={dialog.maxLength} value={amount} onChange={setAmount} />
      <p role="status" className="menu-total">
        {quantity !== null && shown?.all.total && (
          <>
            {side === 'BUY' ? 'Buy' : 'Sell'} {formatCount(quantity)} for <strong>{money(shown.all.total)}</strong>
          </>
        )}
      </p>
      {quotes && isWorse(quotes.one.total) && (
        <Notice tone="warn">
          <div className="spread">
            <span>
              The price of one has changed from {money(accepted)} to {money(quotes.one.total)}.
            </span>
            <Button small onClick={() => setAccepted(quotes.one.total)}>
              Accept the new price
            </Button>
          </div>
        </Notice>
      )}
      {error && <Notice tone="bad">{error}</Notice>}
    </FormDialog>
  )
}
