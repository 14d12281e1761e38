import { useDebounced, useQuery } from '@/api/hooks'
import { Link, useParam } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Card, Empty, formatMoney, Loaded, Page, Pager, SearchField, Table, usePaging } from '@/ui'
import { PlayerListDocument } from './players.generated'

export function PlayerList() {
  const [typed, setTyped] = useParam('search')
  const search = useDebounced(typed.trim())
  const paging = usePaging()
  const query = useQuery(PlayerListDocument, { ...useWorld(), search, after: paging.after })
  const empty = (
    <Empty
      title={search ? 'No player matches' : 'No players yet'}
      action={search && <Link href={`/${encodeURIComponent(search)}`}>Open “{search}” as a new player</Link>}
    >
      Players need no sign-up. Search for any key to make a first grant.
    </Empty>
  )
  return (
    <Page
      title="Players"
      description="Everyone who has money, items or facts on this channel."
      actions={<SearchField label="Search by key or name" value={typed} onChange={setTyped} />}
    >
      <Card flush>
        <Loaded query={query}>
          {({ setting }) =>
            setting && (
              <>
                <Table
                  label="Players"
                  rows={setting.players.nodes}
                  rowKey={(player) => player.key}
                  empty={empty}
                  columns={[
                    {
                      header: 'Player',
                      cell: (player) => (
                        <Link className="key" href={`/${encodeURIComponent(player.key)}`}>
                          {player.key}
                        </Link>
                      ),
                    },
                    { header: 'Name', cell: (player) => <bdi>{player.displayName ?? '—'}</bdi> },
                    {
                      header: 'Wallets',
                      numeric: true,
                      cell: (player) =>
                        player.wallets.map(({ balance, currency }) => (
                          <div key={currency.key}>{formatMoney(balance, currency.symbol || currency.key)}</div>
                        )),
                    },
                  ]}
                />
                <Pager paging={paging} connection={setting.players} />
              </>
            )
          }
        </Loaded>
      </Card>
    </Page>
  )
}
