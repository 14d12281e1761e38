import { useQuery } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Badge, Card, Empty, formatCount, formatMoney, Loaded, Pager, Table, Time, usePaging, words } from '@/ui'
import { PlayerLedgerDocument, type LedgerRowFragment } from './players.generated'

const amount = (kind: LedgerRowFragment['kind'], decimal: string) =>
  kind === 'WALLET' ? formatMoney(decimal) : formatCount(Number(decimal)).replace('-', '−')

function Holding({ entry }: { entry: LedgerRowFragment }) {
  return (
    <>
      <span className="key">{entry.assetKey}</span>
      <div className="narrow-only muted small">
        {words(entry.cause)} · <Time value={entry.createdAt} />
      </div>
    </>
  )
}

export function Ledger({ player }: { player: string }) {
  const paging = usePaging()
  const query = useQuery(PlayerLedgerDocument, { ...useWorld(), player, after: paging.after })
  return (
    <Card title="Ledger" flush>
      <Loaded query={query}>
        {({ setting }) =>
          setting?.player && (
            <>
              <Table
                label="Ledger"
                rows={setting.player.ledger.nodes}
                rowKey={(entry) => entry.key}
                empty={<Empty title="No entries">Every grant and trade of this player will be listed here.</Empty>}
                columns={[
                  { header: 'When', wide: true, cell: (entry) => <Time value={entry.createdAt} /> },
                  { header: 'Cause', wide: true, cell: (entry) => <Badge>{words(entry.cause)}</Badge> },
                  { header: 'Holding', cell: (entry) => <Holding entry={entry} /> },
                  {
                    header: 'Change',
                    numeric: true,
                    cell: ({ kind, change }) => (change.startsWith('-') ? '' : '+') + amount(kind, change),
                  },
                  { header: 'Balance', numeric: true, cell: ({ kind, balance }) => amount(kind, balance) },
                  { header: 'Reason', wide: true, cell: (entry) => <bdi>{entry.reason}</bdi> },
                ]}
              />
              <Pager paging={paging} connection={setting.player.ledger} />
            </>
          )
        }
      </Loaded>
    </Card>
  )
}
