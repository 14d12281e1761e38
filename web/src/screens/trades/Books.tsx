import { useManualQuery } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Button, Card, ErrorNotice, Notice, plural, Table } from '@/ui'
import { VerifyBooksDocument, type VerifyBooksQuery } from './books.generated'
import { KeyLink } from './KeyLink'

export function Books() {
  const world = useWorld()
  const check = useManualQuery(VerifyBooksDocument)
  return (
    <Card
      title="Holdings against the ledger"
      actions={
        <Button busy={check.pending} onClick={() => check.run(world)}>
          Check the books
        </Button>
      }
    >
      <p className="muted">
        Adds up the whole ledger, and compares it with every wallet and inventory. Nothing is changed, and no trade is held up.
      </p>
      <ErrorNotice error={check.error} />
      {check.data?.verify.map((result, index) => (
        <Result key={index} result={result} />
      ))}
    </Card>
  )
}

function Result({ result }: { result: VerifyBooksQuery['verify'][number] }) {
  const checked = `${plural(result.holdingCount, 'holding')} and ${plural(result.ledgerEntryCount, 'ledger entry', 'ledger entries')}`
  if (result.balanced) return <Notice tone="good">The books balance, over {checked}.</Notice>
  return (
    <>
      <Notice tone="bad">
        Found {plural(result.differenceCount, 'difference')} among {checked}.
      </Notice>
      <Table
        label="Differences"
        rows={result.differences}
        rowKey={({ playerKey, kind, assetKey }) => JSON.stringify([playerKey, kind, assetKey])}
        columns={[
          { header: 'Player', cell: ({ playerKey }) => <KeyLink screen="players" of={playerKey} /> },
          { header: 'Holding', cell: ({ assetKey }) => <span className="key">{assetKey}</span> },
          { header: 'Stored', numeric: true, cell: ({ stored }) => stored },
          { header: 'By the ledger', numeric: true, cell: ({ computed }) => computed },
        ]}
      />
    </>
  )
}
