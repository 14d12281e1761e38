import { useState } from 'react'
import { useMutation, useQuery } from '@/api/hooks'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import { Button, Card, Empty, Facts, Hash, Loaded, Page, Table, Time } from '@/ui'
import { RecordEntries } from '../players/Ledger'
import { KeyLink } from '../trades/KeyLink'
import { ReverseDialog } from '../trades/ReverseDialog'
import { describeStep } from './amounts'
import { TransactionDetailsDocument, TransactionReverseDocument, type TransactionDetailsQuery } from './economy.generated'
import { Picks } from './Picks'
import { TransactionStatus } from './Transactions'

type Transaction = NonNullable<NonNullable<TransactionDetailsQuery['setting']>['transaction']>

export function TransactionScreen({ transactionKey }: { transactionKey: string }) {
  const operates = useCan()('OPERATOR')
  const query = useQuery(TransactionDetailsDocument, { ...useWorld(), key: transactionKey }, { pollInterval: 5000 })
  const transaction = query.data?.setting?.transaction
  const [reversing, setReversing] = useState(false)
  return (
    <Page
      title={transaction?.source ? `Transaction: ${transaction.source}` : 'Transaction'}
      crumbs={[
        { label: 'Economy', href: '/' },
        { label: 'Transactions', href: '/transactions' },
      ]}
      actions={operates && transaction && !transaction.reversedAt && <Button onClick={() => setReversing(true)}>Reverse</Button>}
    >
      <Loaded query={query}>
        {() => (transaction ? <Details transaction={transaction} /> : <Empty title="No transaction of this channel has this key" />)}
      </Loaded>
      {reversing && <ReverseTransactionDialog transaction={transactionKey} onClose={() => setReversing(false)} />}
    </Page>
  )
}

function Details({ transaction }: { transaction: Transaction }) {
  return (
    <>
      <div className="split">
        <Card title="Details" actions={<TransactionStatus transaction={transaction} />}>
          <Facts
            items={[
              ['Key', <code>{transaction.key}</code>],
              ['Reason', <bdi>{transaction.reason || '—'}</bdi>],
              ['Made by', <bdi>{transaction.actor}</bdi>],
              ['Made', <Time value={transaction.createdAt} />],
              ['Reversed', transaction.reversedAt ? <Time value={transaction.reversedAt} /> : 'No'],
              ['Revision', <Hash value={transaction.revisionHash} />],
            ]}
          />
        </Card>
        <Card title="Steps" flush>
          <Table
            label="Steps"
            rows={transaction.steps}
            rowKey={(step) => String(step.index)}
            empty={<Empty title="Its players have been erased" />}
            columns={[
              { header: 'No.', cell: (step) => <span className="muted">{step.index + 1}</span> },
              { header: 'Player', cell: (step) => <KeyLink screen="players" of={step.playerKey} /> },
              { header: 'Change', cell: (step) => <span className="breakable">{describeStep(step)}</span> },
            ]}
          />
        </Card>
      </div>
      {transaction.steps.map(({ index, picks }) => (
        <Picks key={index} title={`Picks of step ${index + 1}`} picks={picks} />
      ))}
      <RecordEntries entries={transaction.entries} />
    </>
  )
}

function ReverseTransactionDialog({ transaction, onClose }: { transaction: string; onClose: () => void }) {
  const world = useWorld()
  const { run, pending, error } = useMutation(TransactionReverseDocument)
  return (
    <ReverseDialog
      title="Reverse this transaction"
      done="The transaction was reversed"
      send={(input) => run({ input: { ...world, transaction, ...input } })}
      {...{ pending, error, onClose }}
    >
      <p>Every step is undone, for all of its players. If one of them no longer has what they got, nothing changes.</p>
    </ReverseDialog>
  )
}
