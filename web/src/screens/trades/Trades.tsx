import { useState } from 'react'
import { useQuery, useSubscription, useThrottledRefetch } from '@/api/hooks'
import type { TradeFilter } from '@/api/schema.generated'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import { Button, Card, Empty, Loaded, Pager, Table, Time, usePaging, type Column } from '@/ui'
import { describeAmounts } from '../economy/amounts'
import { KeyLink, RecordLink } from './KeyLink'
import { describeTrade, isReversible, price, ReverseTradeDialog, TradeStatus } from './trade'
import { TradeHistoryDocument, TradeWatchDocument, type TradeRowFragment } from './trades.generated'

const shopColumn: Column<TradeRowFragment> = { header: 'Shop', wide: true, cell: (trade) => <KeyLink screen="shops" of={trade.shopKey} /> }
const playerColumn: Column<TradeRowFragment> = {
  header: 'Player',
  wide: true,
  cell: (trade) => <KeyLink screen="players" of={trade.playerKey} />,
}

function TradeSummary({ trade }: { trade: TradeRowFragment }) {
  return (
    <>
      <RecordLink to="trades" of={trade.key}>
        {describeTrade(trade)}
      </RecordLink>
      {trade.granted.length > 0 && <div className="muted small">Got {describeAmounts(trade.granted)}</div>}
    </>
  )
}

/** Trades, newest first. The first page shows new ones as they are made. `ofPlayer` is for a player's own screen. */
export function Trades({ filter, ofPlayer = false }: { filter: TradeFilter; ofPlayer?: boolean }) {
  const world = useWorld()
  const operates = useCan()('OPERATOR')
  const paging = usePaging()
  // Reversals are not announced.
  const query = useQuery(TradeHistoryDocument, { ...world, filter, after: paging.after }, { pollInterval: 5000 })
  const refresh = useThrottledRefetch(query, 1000)
  useSubscription(TradeWatchDocument, paging.after ? null : { ...world, shop: filter.shop }, ({ tradeMade }) => {
    if (!filter.player || filter.player === tradeMade.playerKey) refresh()
  })
  const [reversing, setReversing] = useState<TradeRowFragment | null>(null)

  const status = (trade: TradeRowFragment) =>
    operates && isReversible(trade) ? (
      <Button small aria-label={`Reverse trade ${trade.number}`} onClick={() => setReversing(trade)}>
        Reverse
      </Button>
    ) : (
      <TradeStatus trade={trade} />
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
                  { header: 'Trade', cell: (trade) => <TradeSummary trade={trade} /> },
                  { header: 'Total', numeric: true, cell: price },
                  { header: operates ? '' : 'Status', cell: status },
                ]}
              />
              <Pager paging={paging} connection={setting.trades} />
            </>
          )
        }
      </Loaded>
      {reversing && <ReverseTradeDialog trade={reversing} onClose={() => setReversing(null)} />}
    </Card>
  )
}
