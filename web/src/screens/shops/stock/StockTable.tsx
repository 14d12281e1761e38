import { useRef, useState } from 'react'
import { useOnChange, useQuery, useSubscription } from '@/api/hooks'
import { disconnected } from '@/api/socket'
import { useStore } from '@/api/store'
import { useParam } from '@/shell/navigation'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import { Badge, Button, Card, Empty, formatMoney, Loaded, Notice, Pager, plural, Select, Table, usePaging } from '@/ui'
import { describeAmounts } from '../../economy/amounts'
import { ItemIcon } from '../menu/ItemIcon'
import { PlayerPicker } from '../PlayerPicker'
import type { ShopHeadFragment } from '../shops.generated'
import { BulkDialog } from './BulkDialog'
import { ItemPanel } from './ItemPanel'
import { ShopStockDocument, StockWatchDocument, type LiveStockFragment, type StockItemFragment } from './stock.generated'
import { StockCell, type StockTarget } from './StockCell'

export function StockTable({ shop }: { shop: ShopHeadFragment }) {
  const can = useCan()
  const [category, setCategory] = useParam('category')
  const [chosenPlayer, setPlayer] = useParam('player')
  const picksPlayer = shop.perPlayer && can('OPERATOR', 'BACKEND')
  const target = { ...useWorld(), shop: shop.key, player: (picksPlayer && chosenPlayer) || null }
  const paging = usePaging()
  const query = useQuery(ShopStockDocument, { ...target, category: category || null, after: paging.after })
  useOnChange(shop.state.itemKeys.join(), query.refetch)

  // While the websocket is connected, its stock is shown rather than the query's, which may be older even if it arrived later.
  const offline = useStore(disconnected)
  const [live, setLive] = useState<Record<string, LiveStockFragment>>({})
  useSubscription(StockWatchDocument, target, ({ stockChanged }) => setLive((known) => ({ ...known, [stockChanged.id]: stockChanged })))

  const lacksPlayer = shop.perPlayer && !target.player
  return (
    <Loaded query={query}>
      {({ setting }) =>
        setting?.shop && (
          <>
            {picksPlayer && <PlayerPicker label="Whose stock" value={chosenPlayer} onChange={setPlayer} />}
            {lacksPlayer && <Notice>Each player has a stock of their own here. This is what a new player finds.</Notice>}
            <Items
              key={target.player}
              shop={shop}
              target={target}
              editable={can('OPERATOR') && !lacksPlayer}
              items={setting.shop.items.nodes.map((item) => ({ ...item, state: (!offline && live[item.state.id]) || item.state }))}
              pager={<Pager paging={paging} connection={setting.shop.items} />}
              filter={
                setting.shop.categories.length > 0 && (
                  <Select
                    label="Category"
                    hideLabel
                    value={category}
                    onChange={setCategory}
                    options={[
                      { value: '', label: 'All categories' },
                      ...setting.shop.categories.map((c) => ({ value: c.key, label: c.displayName.plain })),
                    ]}
                  />
                )
              }
            />
          </>
        )
      }
    </Loaded>
  )
}

interface ItemsProps {
  shop: ShopHeadFragment
  target: StockTarget
  editable: boolean
  items: StockItemFragment[]
  filter: React.ReactNode
  pager: React.ReactNode
}

function Items({ shop, target, editable, items, filter, pager }: ItemsProps) {
  const [shownKey, show] = useParam('item', '', { keepPages: true })
  const [ticked, setTicked] = useState<string[]>([])
  const [bulk, setBulk] = useState(false)
  const tracked = items.filter((item) => item.state.stock !== null)
  const chosen = tracked.filter((item) => ticked.includes(item.key))
  const shown = items.find((item) => item.key === shownKey) ?? items[0]
  const { symbol } = shop.currency
  const tick = (key: string, on: boolean) => setTicked(on ? [...ticked, key] : ticked.filter((other) => other !== key))

  const panel = useRef<HTMLDivElement>(null)
  function open(key: string) {
    show(key)
    // On a narrow screen the panel is below the table.
    panel.current?.scrollIntoView({ block: 'nearest' })
  }

  const nameCell = (item: StockItemFragment) => (
    <span className="stock-item">
      {editable && (
        <input
          type="checkbox"
          aria-label={`Select ${item.name.plain}`}
          disabled={item.state.stock === null}
          checked={ticked.includes(item.key)}
          onChange={(event) => tick(item.key, event.target.checked)}
        />
      )}
      <button type="button" className="stock-name" aria-pressed={item === shown} onClick={() => open(item.key)}>
        <ItemIcon material={item.item.material} name={item.name.plain} />
        <bdi>{item.name.plain}</bdi>
      </button>
      {item.state.paused && !shop.state.paused && <Badge tone="warn">Paused</Badge>}
      {item.state.priceOverride && <Badge tone="accent">Override</Badge>}
    </span>
  )

  return (
    <div className="stock-layout">
      <Card
        title="Live stock"
        flush
        actions={
          <>
            {filter}
            {editable && (
              <Button disabled={tracked.length === 0} onClick={() => setBulk(true)}>
                {chosen.length > 0 ? `Edit ${plural(chosen.length, 'stock')}` : 'Edit all'}
              </Button>
            )}
          </>
        }
      >
        <Table
          label="Stock"
          rows={items}
          rowKey={(item) => item.key}
          empty={<Empty title="Nothing on display">Choose another category, or add items to the shop and publish.</Empty>}
          columns={[
            { header: 'Item', cell: nameCell },
            { header: 'Stock', cell: (item) => <StockCell item={item} target={target} editable={editable} /> },
            {
              header: 'Buy',
              numeric: true,
              cell: (item) => (
                <>
                  <BuyPrice item={item} symbol={symbol} />
                  {item.costs.length > 0 && (
                    <div className="muted small">
                      {isPriced(item) && 'and '}
                      {describeAmounts(item.costs)}
                    </div>
                  )}
                </>
              ),
            },
            { header: 'Sell', numeric: true, wide: true, cell: (item) => formatMoney(item.state.listSellPrice, symbol) },
          ]}
        />
        {pager}
      </Card>
      <div ref={panel} className="stock-panel">
        {shown && <ItemPanel key={shown.key} shop={shop} item={shown} />}
      </div>
      {bulk && (
        <BulkDialog
          items={chosen.length > 0 ? chosen : tracked}
          target={target}
          onClose={() => setBulk(false)}
          onDone={() => setTicked([])}
        />
      )}
    </div>
  )
}

const isPriced = (item: StockItemFragment) => item.priceMode === 'ITEMS' || item.state.listBuyPrice !== null

function BuyPrice({ item, symbol }: { item: StockItemFragment; symbol: string }) {
  const { trend, listBuyPrice } = item.state
  if (item.priceMode === 'ITEMS') return 'Barter'
  if (!isPriced(item) && item.costs.length > 0) return null
  if (!isPriced(item) && item.grants.length > 0) return 'Free'
  return (
    <span className="nowrap">
      {(trend === 'UP' || trend === 'DOWN') && (
        <span className="trend" role="img" aria-label={trend === 'UP' ? 'Rose to' : 'Fell to'}>
          {trend === 'UP' ? '▲' : '▼'}
        </span>
      )}
      {formatMoney(listBuyPrice, symbol)}
    </span>
  )
}
