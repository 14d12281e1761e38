import { useQuery } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Badge, Card, Empty, Loaded, Pager, Table, Time, usePaging } from '@/ui'
import { KeyLink, RecordLink } from '../trades/KeyLink'
import { describeStep } from './amounts'
import { TransactionsDocument, type TransactionRowFragment } from './economy.generated'

const shownSteps = 4

export function TransactionStatus({ transaction }: { transaction: TransactionRowFragment }) {
  return transaction.reversedAt ? <Badge tone="warn">Reversed</Badge> : <Badge tone="good">Applied</Badge>
}

function Steps({ steps }: Pick<TransactionRowFragment, 'steps'>) {
  return (
    <>
      {steps.slice(0, shownSteps).map((step) => (
        <div key={step.index} className="breakable">
          <KeyLink screen="players" of={step.playerKey} /> {describeStep(step)}
        </div>
      ))}
      {steps.length > shownSteps && <div className="muted small">and {steps.length - shownSteps} more</div>}
    </>
  )
}

/** The transactions of one player, or else of all, newest first. */
export function Transactions({ player }: { player?: string }) {
  const paging = usePaging()
  const query = useQuery(TransactionsDocument, { ...useWorld(), player, after: paging.after }, { pollInterval: 5000 })
  const name = (transaction: TransactionRowFragment) => (
    <>
      <RecordLink to="economy/transactions" of={transaction.key}>
        <Time value={transaction.createdAt} />
      </RecordLink>
      <div className="muted small breakable">{transaction.source}</div>
    </>
  )
  return (
    <Card title="Transactions" flush>
      <Loaded query={query}>
        {({ setting }) =>
          setting && (
            <>
              <Table
                label="Transactions"
                rows={setting.transactions.nodes}
                rowKey={(transaction) => transaction.key}
                empty={<Empty title="No transactions">Rewards, gifts and grants of several things are listed here.</Empty>}
                columns={[
                  { header: 'Transaction', cell: name },
                  { header: 'Steps', cell: ({ steps }) => <Steps steps={steps} /> },
                  { header: 'Reason', wide: true, cell: ({ reason }) => <bdi>{reason}</bdi> },
                  { header: 'Status', wide: true, cell: (transaction) => <TransactionStatus transaction={transaction} /> },
                ]}
              />
              <Pager paging={paging} connection={setting.transactions} />
            </>
          )
        }
      </Loaded>
    </Card>
  )
}
