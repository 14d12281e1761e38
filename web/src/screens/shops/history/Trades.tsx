import { useState } from 'react'
import { ok, useMutation, usePaging, useQuery, useSubscription } from '@/api/hooks'
import type { TradeFilter } from '@/api/schema.generated'
import { Link } from '@/shell/navigation'
import { useCan } from '@/shell/session'
import { useWorld, worldHref } from '@/shell/world'
import { Badge, Button, Card, Empty, FormDialog, Loaded, Pager, Table, Time, formatCount, toast } from '@/ui'
import { ReasonField } from '../fields'
import { useIdempotent, useRefresh } from '../hooks'
import { formatMoney } from '../money'
import { TradeHistoryDocument, TradeReverseDocument, TradeWatchDocument, type TradeRowFragment } from './history.generated'

const statuses = { SETTLED: 'Settled', REVERSED: 'Reversed', PENDING: 'Pending', RELEASED: 'Not paid' }

const goods = (trade: TradeRowFragment) => `${trade.side === 'BUY' ? 'Bought' : 'Sold'} ${formatCount(trade.quantity)} × ${trade.item.name.plain}`

const price = ({ currency, total, payment }: TradeRowFragment) =>
  currency ? formatMoney(total, currency.symbol) : payment.map(({ quantity, item }) => `${quantity} × ${item.name.plain}`).join(', ')

/** The trades of one shop or one player, newest first. The first page follows new trades. */
export function Trades({ filter }: { filter: TradeFilter }) {
  const world = useWorld()
  const operates = useCan()('OPERATOR')
  const paging = usePaging(JSON.stringify(filter))
  const query = useQuery(TradeHistoryDocument, { ...world, filter, after: paging.after })
  const refresh = useRefresh(query, 1000)
  useSubscription(TradeWatchDocument, paging.after ? null : { ...world, shop: filter.shop }, ({ tradeMade }) => {
    if (!filter.player || filter.player === tradeMade.playerKey) refresh()
  })
  const [reversing, setReversing] = useState<TradeRowFragment | null>(null)

  const link = (screen: string, key: string) => <Link href={worldHref(world, `/${screen}/${encodeURIComponent(key)}`)}>{key}</Link>
  const status = (trade: TradeRowFragment) =>
    operates && trade.status === 'SETTLED' ? (
      <Button small aria-label={`Reverse trade ${trade.number}`} onClick={() => setReversing(trade)}>
        Reverse
      </Button>
    ) : (
      <Badge tone={trade.status === 'SETTLED' ? 'good' : 'warn'}>{statuses[trade.status]}</Badge>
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
                  filter.shop ? { header: 'Player', cell: (trade) => link('players', trade.playerKey) } : { header: 'Shop', wide: true, cell: (trade) => link('shops', trade.shopKey) },
                  { header: 'Trade', cell: goods },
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
  const once = useIdempotent()
  async function submit() {
    const input = { ...world, trade: trade.key, reason }
    if (!ok(await once(input, (idempotencyKey) => reverse.run({ input: { ...input, idempotencyKey } })))) return
    toast('The trade was reversed')
    onClose()
  }
  return (
    <FormDialog title={`Reverse trade ${trade.number}`} submitLabel="Reverse" danger onSubmit={submit} onClose={onClose} pending={reverse.pending} error={reverse.error}>
      <p>
        <strong>{trade.playerKey}</strong>: {goods(trade)} for {price(trade)}.
      </p>
      <p>The goods and the payment go back. So do the stock and the limits, unless the shop has reset since.</p>
      <ReasonField required value={reason} onChange={setReason} />
    </FormDialog>
  )
}
