import { useState } from 'react'
import { useQuery, useSubscription } from '@/api/hooks'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import { Button, Empty, formatCount, Loaded, Notice, Page, Stat, Tabs } from '@/ui'
import { MissingEndpoint } from '../trades/Currency'
import { History } from '../trades/History'
import { ShopCharts } from './charts/ShopCharts'
import { Countdown } from './Countdown'
import { MenuPlayer } from './menu/MenuPlayer'
import { Promotions } from './promotions/Promotions'
import { PauseDialog, ResetDialog } from './ShopDialogs'
import { ShopOverviewDocument, ShopWatchDocument, type ShopHeadFragment } from './shops.generated'
import { StockTable } from './stock/StockTable'

const crumbs = [{ label: 'Shops', href: '/' }]

export function ShopScreen({ shopKey, tab }: { shopKey: string; tab: string }) {
  const target = { ...useWorld(), shop: shopKey }
  const query = useQuery(ShopOverviewDocument, target)
  useSubscription(ShopWatchDocument, query.data?.setting?.shop ? target : null, () => query.refetch())
  if (query.error && !query.data)
    return (
      <Page title={shopKey} crumbs={crumbs}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    )
  return (
    <Loaded query={query}>
      {({ setting, server }) =>
        setting?.shop ? (
          <Shop shop={setting.shop} tab={tab} serverTime={server.time} />
        ) : (
          <Page title={shopKey} crumbs={crumbs}>
            <Empty title="No such shop">This channel’s release has no shop of that key. Pick one from the list of shops.</Empty>
          </Page>
        )
      }
    </Loaded>
  )
}

function Shop({ shop, tab, serverTime }: { shop: ShopHeadFragment; tab: string; serverTime: string }) {
  const can = useCan()
  const [dialog, setDialog] = useState<'pause' | 'resume' | 'reset' | null>(null)
  const close = () => setDialog(null)
  const { paused } = shop.state
  const base = `/${encodeURIComponent(shop.key)}`
  const seesTrades = can('OPERATOR', 'BACKEND')
  const tabs = [
    { href: base, label: 'Stock' },
    { href: `${base}/menu`, label: 'Menu' },
    { href: `${base}/promotions`, label: 'Promotions' },
    ...(seesTrades
      ? [
          { href: `${base}/charts`, label: 'Charts' },
          { href: `${base}/history`, label: 'History' },
        ]
      : []),
  ]
  return (
    <Page
      title={shop.title.plain}
      crumbs={crumbs}
      actions={
        can('OPERATOR') && (
          <>
            <Button onClick={() => setDialog(paused ? 'resume' : 'pause')}>{paused ? 'Resume shop' : 'Pause shop'}</Button>
            <Button onClick={() => setDialog('reset')}>Reset shop</Button>
          </>
        )
      }
    >
      {paused && <Notice tone="warn">This shop is paused. Nobody can buy or sell until an operator resumes it.</Notice>}
      {shop.currency.kind === 'PLACEHOLDER' && can('OPERATOR') && <MissingEndpoint />}
      <Tabs label="Shop" tabs={tabs} />
      {/* Hidden, not removed: the countdown runs from the moment that the server's time arrived. */}
      <div hidden={tab !== 'stock'}>
        <Summary shop={shop} serverTime={serverTime} />
      </div>
      <ShopTab shop={shop} tab={tab} seesTrades={seesTrades} />
      {dialog === 'reset' && <ResetDialog shop={shop} onClose={close} />}
      {(dialog === 'pause' || dialog === 'resume') && (
        <PauseDialog shop={shop.key} name={shop.title.plain} resume={dialog === 'resume'} onClose={close} />
      )}
    </Page>
  )
}

function Summary({ shop, serverTime }: { shop: ShopHeadFragment; serverTime: string }) {
  const { paused, nextResetAt, cycle, itemKeys } = shop.state
  return (
    <div className="stats">
      <Stat label="Status" value={paused ? 'Paused' : 'Open'} hint={`Cycle ${formatCount(cycle)}`} />
      <Stat
        label="Next reset"
        value={nextResetAt ? <Countdown until={nextResetAt} serverTime={serverTime} /> : 'By hand'}
        hint={<span className="sentence">{shop.resetSchedule}</span>}
      />
      <Stat label="On display" value={formatCount(itemKeys.length)} hint={shop.perPlayer ? 'Stock per player' : 'Shared stock'} />
      <Stat label="Currency" value={shop.currency.key} hint={`Tax ${shop.taxRate}%`} />
    </div>
  )
}

function ShopTab({ shop, tab, seesTrades }: { shop: ShopHeadFragment; tab: string; seesTrades: boolean }) {
  switch (tab) {
    case 'stock':
      return <StockTable shop={shop} />
    case 'menu':
      return <MenuPlayer shop={shop} />
    case 'promotions':
      return <Promotions shop={shop} />
    case 'charts':
    case 'history':
      if (!seesTrades) return <Empty title="This key cannot read trades">Sign in with an operator’s or a backend’s key.</Empty>
      return tab === 'charts' ? <ShopCharts shop={shop} /> : <History shop={shop} />
    default:
      return <Empty title="No such page">Pick one of the tabs above.</Empty>
  }
}
