import { useState } from 'react'
import { ok, useIdempotent, useMutation, useQuery, useSubscription, useThrottledRefetch } from '@/api/hooks'
import type { TradeFilter } from '@/api/schema.generated'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import {
  Badge,
  Button,
  Card,
  Empty,
  formatCount,
  formatMoney,
  FormDialog,
  Loaded,
  Pager,
  ReasonField,
  Table,
  Time,
  toast,
  usePaging,
  words,
  type Column,
} from '@/ui'
import { KeyLink } from './KeyLink'
import { TradeHistoryDocument, TradeReverseDocument, TradeWatchDocument, type TradeRowFragment } from './trades.generated'

const describeTrade = (trade: TradeRowFragment) =>
  `${trade.side === 'BUY' ? 'Bought' : 'Sold'} ${formatCount(trade.quantity)} × ${trade.item.name.plain}`

const price = ({ currency, total, payment }: TradeRowFragment) =>
  currency ? formatMoney(total, currency.symbol) : payment.map(({ quantity, item }) => `${quantity} × ${item.name.plain}`).join(', ')

const shopColumn: Column<TradeRowFragment> = { header: 'Shop', wide: true, cell: (trade) => <KeyLink screen="shops" of={trade.shopKey} /> }
const playerColumn: Column<TradeRowFragment> = {
  header: 'Player',
  wide: true,
  cell: (trade) => <KeyLink screen="players" of={trade.playerKey} />,
}

function TradeSummary({ trade, withPlayer }: { trade: TradeRowFragment; withPlayer: boolean }) {
  return (
    <>
      {describeTrade(trade)}
      <div className="narrow-only muted small">
        {withPlayer && <KeyLink screen="players" of={trade.playerKey} />} <Time value={trade.createdAt} />
      </div>
    </>
  )
}

/** Trades, newest first. The first page shows new ones as they are made. `ofPlayer` is for a player's own screen. */
export function Trades({ filter, ofPlayer = false }: { filter: TradeFilter; ofPlayer?: boolean }) {
  const world = useWorld()
  const operates = useCan()('OPERATOR')
  const paging = usePaging()
  const query = useQuery(TradeHistoryDocument, { ...world, filter, after: paging.after })
  const refresh = useThrottledRefetch(query, 1000)
  useSubscription(TradeWatchDocument, paging.after ? null : { ...world, shop: filter.shop }, ({ tradeMade }) => {
    if (!filter.player || filter.player === tradeMade.playerKey) refresh()
  })
  const [reversing, setReversing] = useState<TradeRowFragment | null>(null)

  // Money that the game holds can only be corrected in the game.
  const status = (trade: TradeRowFragment) =>
    operates && trade.status === 'SETTLED' && trade.currency?.kind !== 'PLACEHOLDER' ? (
      <Button small aria-label={`Reverse trade ${trade.number}`} onClick={() => setReversing(trade)}>
        Reverse
      </Button>
    ) : (
      <Badge tone={trade.status === 'SETTLED' ? 'good' : 'warn'}>{words(trade.status)}</Badge>
    )
  return (
    <Card title="Trades" flush>
      <Loaded query={query}>
        {({ setting }) =>
          setting && (
            <>
              <Table
                label="Trades"
                rows={setting.trades.nodes}
                rowKey={(trade) => trade.key}
                empty={<Empty title="No trades">None matches. A purchase in a shop’s menu appears here at once.</Empty>}
                columns={[
                  { header: 'No.', wide: true, cell: (trade) => <span className="muted">{trade.number}</span> },
                  { header: 'When', wide: true, cell: (trade) => <Time value={trade.createdAt} /> },
                  ...(filter.shop ? [] : [shopColumn]),
                  ...(ofPlayer ? [] : [playerColumn]),
                  { header: 'Trade', cell: (trade) => <TradeSummary trade={trade} withPlayer={!ofPlayer} /> },
                  { header: 'Total', numeric: true, cell: price },
                  { header: operates ? '' : 'Status', cell: status },
                ]}
              />
              <Pager paging={paging} connection={setting.trades} />
            </>
          )
        }
      </Loaded>
      {reversing && <ReverseDialog trade={reversing} onClose={() => setReversing(null)} />}
    </Card>
  )
}

function ReverseDialog({ trade, onClose }: { trade: TradeRowFragment; onClose: () => void }) {
  const world = useWorld()
  const [reason, setReason] = useState('')
  const reverse = useMutation(TradeReverseDocument)
  const sendOnce = useIdempotent()
  async function submit() {
    const input = { ...world, trade: trade.key, reason }
    if (!ok(await sendOnce(input, (idempotencyKey) => reverse.run({ input: { ...input, idempotencyKey } })))) return
    toast('The trade was reversed')
    onClose()
  }
  return (
    <FormDialog
      title={`Reverse trade ${trade.number}`}
      submitLabel="Reverse"
      danger
      onSubmit={submit}
      onClose={onClose}
      pending={reverse.pending}
      error={reverse.error}
    >
      <p>
        <strong className="breakable">{trade.playerKey}</strong>: {describeTrade(trade)} for {price(trade)}.
      </p>
      <p>The goods and the payment go back. So do the stock and the limits, unless the shop has reset since.</p>
      <ReasonField required value={reason} onChange={setReason} />
    </FormDialog>
  )
}
