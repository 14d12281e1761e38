import { useMutation } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Badge, formatCount, formatMoney, toCents, words } from '@/ui'
import { describeAmount } from '../economy/amounts'
import { ReverseDialog } from './ReverseDialog'
import { TradeReverseDocument, type TradeRowFragment } from './trades.generated'

export const describeTrade = (trade: TradeRowFragment) =>
  `${trade.side === 'BUY' ? 'Bought' : 'Sold'} ${formatCount(trade.quantity)} × ${trade.item.name.plain}`

/** All that was paid: money, bartered items and costs. A price of 0 is left out if there are costs. */
export function price({ currency, total, payment, costs }: TradeRowFragment): string {
  const money = currency && (toCents(total) > 0n || costs.length === 0) ? [formatMoney(total, currency.symbol)] : []
  return [...money, ...payment.map(({ quantity, item }) => `${quantity} × ${item.name.plain}`), ...costs.map(describeAmount)].join(', ')
}

/** Money that the game holds can only be corrected in the game. */
export const isReversible = (trade: TradeRowFragment) => trade.status === 'SETTLED' && trade.currency?.kind !== 'PLACEHOLDER'

export function TradeStatus({ trade }: { trade: TradeRowFragment }) {
  return <Badge tone={trade.status === 'SETTLED' ? 'good' : 'warn'}>{words(trade.status)}</Badge>
}

export function ReverseTradeDialog({ trade, onClose }: { trade: TradeRowFragment; onClose: () => void }) {
  const world = useWorld()
  const { run, pending, error } = useMutation(TradeReverseDocument)
  return (
    <ReverseDialog
      title={`Reverse trade ${trade.number}`}
      done="The trade was reversed"
      send={(input) => run({ input: { ...world, trade: trade.key, ...input } })}
      {...{ pending, error, onClose }}
    >
      <p>
        <strong className="breakable">{trade.playerKey}</strong>: {describeTrade(trade)} for {price(trade)}.
      </p>
      <p>The goods and the payment go back. So do the stock and the limits, unless the shop has reset since.</p>
    </ReverseDialog>
  )
}
