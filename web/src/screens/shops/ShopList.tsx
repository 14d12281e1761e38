import { useQuery } from '@/api/hooks'
import { Link } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Badge, Card, Empty, Facts, Loaded, Page, Pager, plural, usePaging } from '@/ui'
import { ShopListDocument } from './shops.generated'

export function ShopList() {
  const world = useWorld()
  const paging = usePaging()
  const query = useQuery(ShopListDocument, { ...world, after: paging.after })
  return (
    <Page title="Shops" description="Stock, prices and trades, as they are right now.">
      <Loaded query={query}>
        {({ setting }) =>
          setting?.shops.nodes.length ? (
            <>
              <div className="grid">
                {setting.shops.nodes.map((shop) => (
                  <Card
                    key={shop.key}
                    title={<Link href={`/${encodeURIComponent(shop.key)}`}>{shop.title.plain}</Link>}
                    actions={shop.state.paused ? <Badge tone="warn">Paused</Badge> : <Badge tone="good">Open</Badge>}
                  >
                    <Facts
                      items={[
                        ['On display', plural(shop.state.itemKeys.length, 'item')],
                        ['Stock', shop.perPlayer ? 'Each player has their own' : 'Shared by all players'],
                        ['Currency', shop.currency.key],
                        ['Resets', <span className="sentence">{shop.resetSchedule}</span>],
                        ['Promotions', shop.state.promotionKeys.length || 'None'],
                      ]}
                    />
                  </Card>
                ))}
              </div>
              <Pager paging={paging} connection={setting.shops} />
            </>
          ) : (
            <Empty title="No shops">
              Add a definition of kind <code>shop-definitions</code> to a package, and publish it.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  )
}
