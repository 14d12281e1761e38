import { useQuery } from '@/api/hooks'
import { useParam } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Card, Empty, formatCount, formatMoney, Loaded, Pager, Select, Table, Time, usePaging, words, type Column } from '@/ui'
import { KeyLink, RecordLink } from '../trades/KeyLink'
import { PlayerLedgerDocument, type LedgerRowFragment } from './players.generated'

const amount = (kind: LedgerRowFragment['kind'], decimal: string) =>
  kind === 'WALLET' ? formatMoney(decimal) : formatCount(Number(decimal)).replace('-', '−')

/** What made an entry, as a link to its trade or transaction if it has one. */
function Cause({ entry: { cause, source, tradeKey, transactionKey } }: { entry: LedgerRowFragment }) {
  const text = source ? `${words(cause)}: ${source}` : words(cause)
  if (tradeKey)
    return (
      <RecordLink to="trades" of={tradeKey}>
        {text}
      </RecordLink>
    )
  if (transactionKey)
    return (
      <RecordLink to="economy/transactions" of={transactionKey}>
        {text}
      </RecordLink>
    )
  return text
}

/** `ofRecord` is for the page of a trade or a transaction, where a row names its player and needs no link to that page. */
function columns(ofRecord: boolean): Column<LedgerRowFragment>[] {
  const cause = (entry: LedgerRowFragment) => (ofRecord ? words(entry.cause) : <Cause entry={entry} />)
  const player = (entry: LedgerRowFragment) => <KeyLink screen="players" of={entry.playerKey} />
  return [
    { header: 'When', wide: true, cell: (entry) => <Time value={entry.createdAt} /> },
    { header: 'Cause', wide: true, cell: cause },
    ...(ofRecord ? [{ header: 'Player', wide: true, cell: player }] : []),
    { header: 'Holding', cell: (entry) => <span className="key">{entry.assetKey}</span> },
    { header: 'Change', numeric: true, cell: ({ kind, change }) => (change.startsWith('-') ? '' : '+') + amount(kind, change) },
    { header: 'Balance', numeric: true, cell: ({ kind, balance }) => amount(kind, balance) },
    { header: 'By', wide: true, cell: (entry) => <bdi>{entry.actor}</bdi> },
    { header: 'Reason', wide: true, cell: (entry) => <bdi>{entry.reason}</bdi> },
  ]
}

/** The entries that one trade or transaction made, and those of its reversal. */
export function RecordEntries({ entries }: { entries: LedgerRowFragment[] }) {
  return (
    <Card title="Ledger entries" flush>
      <Table
        label="Ledger entries"
        rows={entries}
        rowKey={(entry) => entry.key}
        empty={<Empty title="It changed no holding" />}
        columns={columns(true)}
      />
    </Card>
  )
}

const views = [
  { value: '', label: 'Wallets and items' },
  { value: 'facts', label: 'Facts' },
  { value: 'bags', label: 'Bags' },
]
const kinds: Record<string, LedgerRowFragment['kind']> = { facts: 'FACT', bags: 'BAG' }

export function Ledger({ player }: { player: string }) {
  const paging = usePaging()
  const [view, setView] = useParam('show')
  const query = useQuery(
    PlayerLedgerDocument,
    { ...useWorld(), player, kind: kinds[view] ?? null, after: paging.after },
    { pollInterval: 5000 },
  )
  return (
    <Card title="Ledger" flush actions={<Select label="Show" hideLabel value={view} onChange={setView} options={views} />}>
      <Loaded query={query}>
        {({ setting }) =>
          setting?.player && (
            <>
              <Table
                label="Ledger"
                rows={setting.player.ledger.nodes}
                rowKey={(entry) => entry.key}
                empty={<Empty title="No entries">Every grant, trade and transaction of this player will be listed here.</Empty>}
                columns={columns(false)}
              />
              <Pager paging={paging} connection={setting.player.ledger} />
            </>
          )
        }
      </Loaded>
    </Card>
  )
}
