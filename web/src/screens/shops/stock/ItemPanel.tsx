import { useState } from 'react'
import { useQuery } from '@/api/hooks'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import { Badge, Button, Card, formatMoney, Loaded, Notice, Time } from '@/ui'
import { PriceCurve } from '../charts/PriceCurve'
import { describeEffect } from '../promotions/effect'
import type { ShopPromotionFragment } from '../promotions/promotions.generated'
import { PauseDialog } from '../ShopDialogs'
import type { ShopHeadFragment } from '../shops.generated'
import { Contents } from './Contents'
import { OverrideDialog, RestoreDialog } from './PriceDialogs'
import { ItemDetailsDocument, type StockItemFragment } from './stock.generated'

const pricing = { FIXED: 'Fixed price', DYNAMIC: 'Dynamic price', ITEMS: 'Barter' }

interface Props {
  shop: ShopHeadFragment
  item: StockItemFragment
  /** Those that cover the item now. */
  promotions: ShopPromotionFragment[]
}

/** One item's contents and price curve, and what an operator can do to the item. */
export function ItemPanel({ shop, item, promotions }: Props) {
  const can = useCan()
  const details = useQuery(ItemDetailsDocument, { ...useWorld(), shop: shop.key, item: item.key })
  const [dialog, setDialog] = useState<'pause' | 'resume' | 'override' | 'restore' | null>(null)
  const close = () => setDialog(null)
  const { priceOverride, paused } = item.state
  const { symbol } = shop.currency
  return (
    <Card title={item.name.plain} actions={<Badge>{pricing[item.priceMode]}</Badge>}>
      <div className="stack">
        <Loaded query={details}>
          {({ setting }) => {
            const found = setting?.shop?.item
            return (
              found && (
                <>
                  <Contents item={found} />
                  {found.priceCurve.length > 0 ? (
                    <PriceCurve points={found.priceCurve} state={item.state} symbol={symbol} />
                  ) : (
                    <p className="muted">{flatPrice(item, symbol)}</p>
                  )}
                </>
              )
            )
          }}
        </Loaded>
        {priceOverride && (
          <Notice>
            An operator’s prices replace the content’s until <Time value={priceOverride.until} />.
          </Notice>
        )}
        {promotions.length > 0 && (
          <Notice>
            {promotions.map((promotion) => (
              <p key={promotion.key}>
                <bdi>{promotion.displayName.plain}</bdi> is running: {describeEffect(promotion)}.
              </p>
            ))}
            <p>The prices on this page are list prices, before promotions and tax.</p>
          </Notice>
        )}
        {item.poolKey && <p className="muted small">Drawn from the pool {item.poolKey} for this cycle.</p>}
        {can('OPERATOR') && (
          <div className="row">
            {item.priceMode !== 'ITEMS' && <Button onClick={() => setDialog('override')}>Override prices</Button>}
            {priceOverride && <Button onClick={() => setDialog('restore')}>Restore prices</Button>}
            {!shop.state.paused && (
              <Button onClick={() => setDialog(paused ? 'resume' : 'pause')}>{paused ? 'Resume item' : 'Pause item'}</Button>
            )}
          </div>
        )}
      </div>
      {dialog === 'override' && <OverrideDialog shop={shop.key} item={item} onClose={close} />}
      {dialog === 'restore' && <RestoreDialog shop={shop.key} item={item} onClose={close} />}
      {(dialog === 'pause' || dialog === 'resume') && (
        <PauseDialog shop={shop.key} item={item.key} name={item.name.plain} resume={dialog === 'resume'} onClose={close} />
      )}
    </Card>
  )
}

function flatPrice({ barterPrice, costs, grants, state }: StockItemFragment, symbol: string): string {
  if (barterPrice) return `Costs ${barterPrice.map(({ quantity, item }) => `${quantity} × ${item.name.plain}`).join(', ')}.`
  const unpriced = costs.length + grants.length > 0 ? 'Has no price of its own' : 'Not for sale'
  const buy = state.listBuyPrice ? `Costs ${formatMoney(state.listBuyPrice, symbol)}` : unpriced
  const sell = state.listSellPrice ? `pays ${formatMoney(state.listSellPrice, symbol)}` : 'does not buy it'
  return `${buy}; the shop ${sell}. There is no price curve, since its stock is not tracked.`
}
