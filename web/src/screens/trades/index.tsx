import { Route, Switch } from 'wouter'
import { useOverdueTrades } from '@/shell/PendingAlert'
import { useCan } from '@/shell/session'
import { formatCount, Page, Tabs } from '@/ui'
import { Books } from './Books'
import { Currency } from './Currency'
import { History } from './History'
import { Pending } from './Pending'

export default function TradesScreen() {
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
