import { Route, Switch } from 'wouter'
import { useOverdueTrades } from '@/shell/PendingAlert'
import { useSegments } from '@/shell/segments'
import { useCan } from '@/shell/session'
import { formatCount, Page, Tabs } from '@/ui'
import { Books } from './Books'
import { Currency } from './Currency'
import { History } from './History'
import { Pending } from './Pending'
import { TradeScreen } from './TradeScreen'

export default function TradesScreen() {
  const [first] = useSegments()
  return first && !['pending', 'currency', 'books'].includes(first) ? <TradeScreen key={first} tradeKey={first} /> : <TradeTabs />
}

function TradeTabs() {
  const operates = useCan()('OPERATOR')
  const overdue = useOverdueTrades()
  const tabs = [
    { href: '/', label: 'History' },
    { href: '/pending', label: overdue ? `Pending (${formatCount(overdue.count)})` : 'Pending' },
    ...(operates
      ? [
          { href: '/currency', label: 'Game currency' },
          { href: '/books', label: 'Books' },
        ]
      : []),
  ]
  return (
    <Page title="Trades" description="What players buy and sell, in every shop of this channel.">
      <Tabs label="Trades" tabs={tabs} />
      <Switch>
        <Route path="/pending" component={Pending} />
        {operates && <Route path="/currency" component={Currency} />}
        {operates && <Route path="/books" component={Books} />}
        <Route>
          <History />
        </Route>
      </Switch>
    </Page>
  )
}
