import { useState } from 'react'
import { useQuery } from '@/api/hooks'
import { Link } from '@/shell/navigation'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import { Button, Card, Empty, Facts, formatMoney, Hash, Loaded, Page, Time, toCents } from '@/ui'
import { describeAmounts } from '../economy/amounts'
import { Picks } from '../economy/Picks'
import { RecordEntries } from '../players/Ledger'
import { KeyLink } from './KeyLink'
import { describeTrade, isReversible, price, ReverseTradeDialog, TradeStatus } from './trade'
import { TradeDetailsDocument, type TradeDetailsQuery } from './trades.generated'

type Trade = NonNullable<NonNullable<TradeDetailsQuery['setting']>['trade']>

export function TradeScreen({ tradeKey }: { tradeKey: string }) {
  const operates = useCan()('OPERATOR')
  const query = useQuery(TradeDetailsDocument, { ...useWorld(), key: tradeKey }, { pollInterval: 5000 })
  const trade = query.data?.setting?.trade
  const [reversing, setReversing] = useState(false)
  return (
    <Page
      title={trade ? describeTrade(trade) : 'Trade'}
      crumbs={[{ label: 'Trades', href: '/' }]}
      actions={operates && trade && isReversible(trade) && <Button onClick={() => setReversing(true)}>Reverse</Button>}
    >
      <Loaded query={query}>
        {() =>
          trade ? (
            <Details trade={trade} />
          ) : (
            <Empty title="No settled trade has this key" action={<Link href="/pending">See what is pending</Link>}>
              It may still wait for the game’s answer, or have been called off.
            </Empty>
          )
        }
      </Loaded>
      {reversing && trade && <ReverseTradeDialog trade={trade} onClose={() => setReversing(false)} />}
    </Page>
  )
}

function Details({ trade }: { trade: Trade }) {
  const money = (label: string, amount: string): [string, string][] =>
    toCents(amount) === 0n ? [] : [[label, formatMoney(amount, trade.currency?.symbol)]]
  const granted: [string, string][] = trade.granted.length > 0 ? [['Got', describeAmounts(trade.granted)]] : []
  return (
    <>
      <div className="split">
        <Card title={`Trade ${trade.number}`} actions={<TradeStatus trade={trade} />}>
          <Facts
            items={[
              ['Key', <code>{trade.key}</code>],
              ['Player', <KeyLink screen="players" of={trade.playerKey} />],
              ['Shop', <KeyLink screen="shops" of={trade.shopKey} />],
              ['Made by', <bdi>{trade.actor ?? 'Not recorded'}</bdi>],
              ['Made', <Time value={trade.createdAt} />],
              ['Reversed', trade.reversedAt ? <Time value={trade.reversedAt} /> : 'No'],
              ['Revision', <Hash value={trade.revisionHash} />],
            ]}
          />
        </Card>
        <Card title="Parts">
          <Facts
            items={[
              ['Product', <code>{trade.itemKey}</code>],
              ...money('List price', trade.subtotal),
              ...money('Discount', trade.discount),
              ...money('Bonus', trade.bonus),
              ...money('Tax', trade.tax),
              [trade.side === 'BUY' ? 'Paid' : 'Received', price(trade)],
              ...granted,
            ]}
          />
        </Card>
      </div>
      <Picks title="Picks" picks={trade.picks} />
      <RecordEntries entries={trade.entries} />
    </>
  )
}
