import { useState } from 'react'
import { useOnChange, useQuery } from '@/api/hooks'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import { Badge, Button, Card, Empty, Loaded, Notice, Table, Time } from '@/ui'
import type { ShopHeadFragment } from '../shops.generated'
import { describeEffect } from './effect'
import { EndDialog, StartDialog, sides } from './PromotionDialogs'
import { ShopPromotionsDocument, type ShopPromotionFragment } from './promotions.generated'

export function Promotions({ shop }: { shop: ShopHeadFragment }) {
  const operates = useCan()('OPERATOR')
  const query = useQuery(ShopPromotionsDocument, { ...useWorld(), shop: shop.key })
  useOnChange(JSON.stringify([shop.state.promotionKeys, shop.state.activePromotionKeys]), query.refetch)
  const [starting, setStarting] = useState(false)
  const [ending, setEnding] = useState<ShopPromotionFragment | null>(null)
  const [warnings, setWarnings] = useState<string[]>([])
  const endColumn = {
    header: '',
    cell: (promotion: ShopPromotionFragment) => (
      <Button small aria-label={`End ${promotion.displayName.plain}`} onClick={() => setEnding(promotion)}>
        End
      </Button>
    ),
  }
  return (
    <>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <Card
        title="Promotions"
        flush
        actions={
          operates && (
            <Button variant="primary" onClick={() => setStarting(true)}>
              Start a sale
            </Button>
          )
        }
      >
        <Loaded query={query}>
          {({ setting }) => (
            <Table
              label="Promotions"
              rows={setting?.shop?.promotions ?? []}
              rowKey={(promotion) => promotion.key}
              empty={<Empty title="No promotions">An operator can start a sale here, without a publish.</Empty>}
              columns={[
                { header: 'Name', cell: (p) => <PromotionName promotion={p} /> },
                { header: 'Effect', cell: describeEffect },
                {
                  header: 'Covers',
                  wide: true,
                  cell: (p) => (
                    <>
                      {sides[p.appliesTo]}
                      <div className="muted small">{p.itemKeys?.join(', ') ?? 'Every item'}</div>
                    </>
                  ),
                },
                { header: 'Starts', wide: true, cell: (p) => <Time value={p.startsAt} /> },
                { header: 'Ends', wide: true, cell: (p) => (p.endsAt ? <Time value={p.endsAt} /> : 'Never') },
                { header: 'From', wide: true, cell: (p) => (p.live ? 'An operator' : 'The content') },
                ...(operates ? [endColumn] : []),
              ]}
            />
          )}
        </Loaded>
      </Card>
      {starting && <StartDialog shop={shop} onStarted={setWarnings} onClose={() => setStarting(false)} />}
      {ending && <EndDialog shop={shop.key} promotion={ending} onClose={() => setEnding(null)} />}
    </>
  )
}

function PromotionName({ promotion }: { promotion: ShopPromotionFragment }) {
  return (
    <span className="row">
      <bdi>{promotion.displayName.plain}</bdi>
      {promotion.active ? <Badge tone="good">Running</Badge> : <Badge>Scheduled</Badge>}
    </span>
  )
}
