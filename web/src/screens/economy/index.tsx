import { useSegments } from '@/shell/segments'
import { Page, Tabs } from '@/ui'
import { Downloads } from './Downloads'
import { Flows } from './Flows'
import { Transactions } from './Transactions'
import { TransactionScreen } from './TransactionScreen'

const tabs = [
  { href: '/', label: 'Flows' },
  { href: '/transactions', label: 'Transactions' },
  { href: '/downloads', label: 'Downloads' },
]

export default function Economy() {
  const [tab, key] = useSegments()
  if (tab === 'transactions' && key) return <TransactionScreen key={key} transactionKey={key} />
  return (
    <Page title="Economy" description="Where the money of this channel comes from, and where it goes.">
      <Tabs label="Economy" tabs={tabs} />
      {tab === 'transactions' ? <Transactions /> : tab === 'downloads' ? <Downloads /> : <Flows />}
    </Page>
  )
}
