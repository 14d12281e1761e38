import { usePaging, useQuery } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Badge, Card, Empty, Loaded, Pager, Table, Time, words } from '@/ui'
import { PlayerLedgerDocument } from './players.generated'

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
                  { header: 'Cause', cell: (entry) => <Badge>{words(entry.cause)}</Badge> },
                  { header: 'Holding', cell: (entry) => entry.assetKey },
                  { header: 'Change', numeric: true, cell: ({ change }) => (change.startsWith('-') ? change.replace('-', '−') : `+${change}`) },
                  { header: 'Balance', numeric: true, cell: (entry) => entry.balance },
                  { header: 'Reason', wide: true, cell: (entry) => entry.reason },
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
