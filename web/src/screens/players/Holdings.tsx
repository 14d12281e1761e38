import { useState } from 'react'
import { useQuery, useSubscription, useThrottledRefetch } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Button, Card, Empty, formatCount, formatMoney, Loaded, Pager, Table, usePaging } from '@/ui'
import { ChangeDialog, type Holding } from './ChangeDialog'
import { InventoryWatchDocument, PlayerHoldingsDocument, WalletWatchDocument } from './players.generated'

export function Holdings({ player }: { player: string }) {
  const target = { ...useWorld(), player }
  const items = usePaging('items-page')
  const facts = usePaging('facts-page')
  // Changes to facts are not announced.
  const query = useQuery(PlayerHoldingsDocument, { ...target, itemsAfter: items.after, factsAfter: facts.after }, { pollInterval: 10_000 })
  const refresh = useThrottledRefetch(query, 300)
  useSubscription(WalletWatchDocument, target, refresh)
  useSubscription(InventoryWatchDocument, target, refresh)

  const [changing, setChanging] = useState<Holding | null>(null)
  const change = (kind: Holding['kind'], key: string, name = key) => (
    <Button small aria-label={`Change ${name}`} onClick={() => setChanging({ kind, key, name })}>
      Change
    </Button>
  )
  return (
    <Loaded query={query}>
      {({ setting }) =>
        setting?.player && (
          <div className="split">
            <div className="stack">
              <Card title="Wallets" flush>
                <Table
                  label="Wallets"
                  rows={setting.player.wallets}
                  rowKey={(wallet) => wallet.currency.key}
                  empty={<Empty title="No wallets">A player has one for each currency that is declared or that a shop uses.</Empty>}
                  columns={[
                    { header: 'Currency', cell: (wallet) => wallet.currency.key },
                    { header: 'Balance', numeric: true, cell: (wallet) => formatMoney(wallet.balance, wallet.currency.symbol) },
                    { header: '', cell: (wallet) => change('wallet', wallet.currency.key) },
                  ]}
                />
              </Card>
              <Card
                title="Facts"
                flush
                actions={
                  <Button small onClick={() => setChanging({ kind: 'fact' })}>
                    Set a fact
                  </Button>
                }
              >
                <Table
                  label="Facts"
                  rows={setting.player.facts.nodes}
                  rowKey={(fact) => fact.key}
                  empty={<Empty title="Every fact reads 0">Set one to unlock what a shop’s criteria guard.</Empty>}
                  columns={[
                    { header: 'Fact', cell: (fact) => <span className="key">{fact.key}</span> },
                    { header: 'Value', numeric: true, cell: (fact) => formatCount(fact.value) },
                    { header: '', cell: (fact) => change('fact', fact.key) },
                  ]}
                />
                <Pager paging={facts} connection={setting.player.facts} />
              </Card>
            </div>
            <Card
              title="Inventory"
              flush
              actions={
                <Button small onClick={() => setChanging({ kind: 'item' })}>
                  Grant an item
                </Button>
              }
            >
              <Table
                label="Inventory"
                rows={setting.player.inventory.nodes}
                rowKey={(entry) => entry.item.key}
                empty={<Empty title="No items">Grant one, or buy one in a shop’s menu.</Empty>}
                columns={[
                  { header: 'Item', cell: (entry) => <bdi>{entry.item.name.plain}</bdi> },
                  { header: 'Units', numeric: true, cell: (entry) => formatCount(entry.quantity) },
                  { header: '', cell: ({ item }) => change('item', item.key, item.name.plain) },
                ]}
              />
              <Pager paging={items} connection={setting.player.inventory} />
            </Card>
            {changing && <ChangeDialog player={player} holding={changing} onClose={() => setChanging(null)} />}
          </div>
        )
      }
    </Loaded>
  )
}
