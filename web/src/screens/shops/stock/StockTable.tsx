import { useRef, useState } from 'react'
import { useOnChange, useQuery, useSubscription } from '@/api/hooks'
import { disconnected } from '@/api/socket'
import { useStore } from '@/api/store'
import { useParam } from '@/shell/navigation'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import { Badge, Button, Card, Empty, formatCount, formatMoney, Loaded, Notice, Pager, plural, Select, Table, usePaging } from '@/ui'
import { describeAmounts } from '../../economy/amounts'
import { PlayerPicker } from '../../players/PlayerField'
import { ItemIcon } from '../menu/ItemIcon'
import { describeEffect } from '../promotions/effect'
import type { ShopPromotionFragment } from '../promotions/promotions.generated'
import type { ShopHeadFragment } from '../shops.generated'
import { BulkDialog } from './BulkDialog'
import { ItemPanel } from './ItemPanel'
import { ShopStockDocument, StockWatchDocument, type LiveStockFragment, type StockItemFragment } from './stock.generated'
import { StockCell } from './StockCell'
import type { StockTarget } from './useStockUpdate'

export function StockTable({ shop }: { shop: ShopHeadFragment }) {
  const can = useCan()
  const [category, setCategory] = useParam('category')
  const [chosenPlayer, setPlayer] = useParam('player')
  const picksPlayer = shop.perPlayer && can('OPERATOR', 'BACKEND')
  const target = { ...useWorld(), shop: shop.key, player: (picksPlayer && chosenPlayer) || null }
  const paging = usePaging()
  const query = useQuery(ShopStockDocument, { ...target, category: category || null, after: paging.after })
  useOnChange(JSON.stringify([shop.state.itemKeys, shop.state.promotionKeys]), query.refetch)

  // While the websocket is connected, its stock is shown rather than the query's, which may be older even if it arrived later.
  const offline = useStore(disconnected)
  const [live, setLive] = useState<Record<string, LiveStockFragment>>({})
  useSubscription(StockWatchDocument, target, ({ stockChanged }) => setLive((known) => ({ ...known, [stockChanged.id]: stockChanged })))

  const withLiveState = (item: StockItemFragment) => ({ ...item, state: (!offline && live[item.state.id]) || item.state })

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
              items={setting.shop.items.nodes.map(withLiveState)}
              withLiveState={withLiveState}
              promotions={setting.shop.promotions}
              paged={paging.page > 1 || setting.shop.items.pageInfo.hasNextPage}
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
  withLiveState: (item: StockItemFragment) => StockItemFragment
  promotions: ShopPromotionFragment[]
  filter: React.ReactNode
  paged: boolean
  pager: React.ReactNode
}

function Items({ shop, target, editable, items, withLiveState, promotions, filter, paged, pager }: ItemsProps) {
  const [shownKey, show] = useParam('item', '', { keepPages: true })
  // Whole items are kept, since those of other pages and categories are no longer loaded.
  const [ticked, setTicked] = useState<StockItemFragment[]>([])
  const [bulk, setBulk] = useState(false)
  const tracked = items.filter((item) => item.state.stock !== null)
  const chosen = ticked.map(withLiveState).filter(({ key, state }) => state.stock !== null && shop.state.itemKeys.includes(key))
  const elsewhere = chosen.filter(({ key }) => !items.some((item) => item.key === key)).length
  const shown = items.find((item) => item.key === shownKey) ?? items[0]
  const { symbol } = shop.currency
  const tick = (item: StockItemFragment, on: boolean) => setTicked(on ? [...ticked, item] : ticked.filter(({ key }) => key !== item.key))
  const promotionsOn = (item: StockItemFragment) => promotions.filter(({ key }) => item.state.promotionKeys.includes(key))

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
          checked={ticked.some(({ key }) => key === item.key)}
          onChange={(event) => tick(item, event.target.checked)}
        />
      )}
      <span className="stock-labels">
        <button type="button" className="stock-name" aria-pressed={item === shown} onClick={() => open(item.key)}>
          <ItemIcon material={item.item.material} name={item.name.plain} />
          <bdi>{item.name.plain}</bdi>
        </button>
        {item.state.paused && !shop.state.paused && <Badge tone="warn">Paused</Badge>}
        {item.state.priceOverride && <Badge tone="accent">Override</Badge>}
        {promotionsOn(item).map((promotion) => (
          <Badge key={promotion.key} tone="good">
            {describeEffect(promotion)}
          </Badge>
        ))}
      </span>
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
            {elsewhere > 0 && <span className="muted small">{formatCount(elsewhere)} ticked on other pages</span>}
            {chosen.length > 0 && <Button onClick={() => setTicked([])}>Untick all</Button>}
            {editable && (
              <Button disabled={chosen.length + tracked.length === 0} onClick={() => setBulk(true)}>
                {chosen.length > 0 ? `Edit ${plural(chosen.length, 'stock')}` : paged ? 'Edit this page' : 'Edit all'}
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
        {shown && <ItemPanel key={shown.key} shop={shop} item={shown} promotions={promotionsOn(shown)} />}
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
