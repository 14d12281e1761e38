import { useQuery } from '@/api/hooks'
import type { TradeFilter } from '@/api/schema.generated'
import { useWorld } from '@/shell/world'
import { Card, Empty, formatCents, formatCount, Loaded, Stat, Table } from '@/ui'
import { DayBars, usePeriod } from '@/ui/charts/days'
import type { ShopHeadFragment } from '../shops.generated'
import { ShopTotalsDocument, type DayTotalFragment } from './charts.generated'
import { groupBy, sum } from './totals'

export function ShopCharts({ shop }: { shop: ShopHeadFragment }) {
  const { days, field } = usePeriod('7')
  return (
    <>
      <div className="spread">
        {field}
        <span className="muted small">Days are in UTC. Reversed trades are left out.</span>
      </div>
      <AllTotals key={days.length} filter={{ shop: shop.key, from: `${days[0]}T00:00:00Z` }} before={[]}>
        {(totals) =>
          totals.length > 0 ? (
            <Charts totals={totals} days={days} currency={shop.currency} />
          ) : (
            <Empty title="No trades in this period">Choose a longer one, or buy something in the menu.</Empty>
          )
        }
      </AllTotals>
    </>
  )
}

interface AllTotalsProps {
  filter: TradeFilter
  after?: string | null
  before: DayTotalFragment[]
  children: (totals: DayTotalFragment[]) => React.ReactNode
}

/** Reads page after page, since a chart of some of the totals would mislead. */
function AllTotals({ filter, after, before, children }: AllTotalsProps) {
  const query = useQuery(ShopTotalsDocument, { ...useWorld(), filter, after }, { pollInterval: 30_000 })
  return (
    <Loaded query={query}>
      {({ setting }) => {
        const page = setting?.tradeTotals
        const totals = [...before, ...(page?.nodes ?? [])]
        if (!page?.pageInfo.hasNextPage) return children(totals)
        return (
          <AllTotals filter={filter} after={page.pageInfo.endCursor} before={totals}>
            {children}
          </AllTotals>
        )
      }}
    </Loaded>
  )
}

function Charts({ totals, days, currency }: { totals: DayTotalFragment[]; days: string[]; currency: ShopHeadFragment['currency'] }) {
  const money = (cents: bigint) => formatCents(cents, currency.symbol)
  const whole = sum(totals, currency.key)
  const ofDay = groupBy(totals, 'day')
  const daily = days.map((day) => ({ day, ...sum(ofDay.get(day) ?? [], currency.key) }))
  const items = [...groupBy(totals, 'itemKey')]
    .map(([key, group]) => ({ key, ...sum(group, currency.key) }))
    .sort((a, b) => b.bought + b.sold - a.bought - a.sold)
  return (
    <>
      <div className="stats">
        <Stat label="Trades" value={formatCount(whole.trades)} />
        <Stat label="Money in" value={money(whole.centsIn)} hint="Paid by players" />
        <Stat label="Money out" value={money(whole.centsOut)} hint="Paid to players" />
        <Stat label="Net" value={money(whole.centsIn - whole.centsOut)} hint="Taken out of the economy" />
      </div>
      <div className="split">
        <Card title="Units traded">
          <DayBars
            legend={['Bought', 'Sold']}
            format={formatCount}
            days={daily.map(({ day, bought, sold }) => ({ day, values: [bought, sold] }))}
          />
        </Card>
        <Card title="Money in and out">
          <DayBars
            legend={['In', 'Out']}
            format={(value) => money(BigInt(Math.round(value * 100)))}
            days={daily.map(({ day, centsIn, centsOut }) => ({ day, values: [Number(centsIn) / 100, Number(centsOut) / 100] }))}
          />
        </Card>
      </div>
      <Card title="By item" flush>
        <Table
          label="Totals by item"
          rows={items}
          rowKey={(item) => item.key}
          columns={[
            { header: 'Item', cell: (item) => item.key },
            { header: 'Bought', numeric: true, cell: (item) => formatCount(item.bought) },
            { header: 'Sold', numeric: true, cell: (item) => formatCount(item.sold) },
            { header: 'Money in', numeric: true, cell: (item) => money(item.centsIn) },
            { header: 'Money out', numeric: true, wide: true, cell: (item) => money(item.centsOut) },
          ]}
        />
      </Card>
    </>
  )
}
