import { formatCount, formatMoney } from '@/ui'
import { Plot } from '@/ui/charts/Plot'
import type { LiveStockFragment } from '../stock/stock.generated'

interface Point {
  stock: number
  listBuyPrice: string | null
  listSellPrice: string | null
}

const prices = ['listBuyPrice', 'listSellPrice'] as const

/** An override replaces a side's curve with one price at every stock. */
function withOverride(point: Point, { priceOverride, listBuyPrice, listSellPrice }: LiveStockFragment): Point {
  return { ...point, ...(priceOverride?.buyPrice && { listBuyPrice }), ...(priceOverride?.sellPrice && { listSellPrice }) }
}

/** The list prices in force, from a full stock down to none, with the item's current point. */
export function PriceCurve({ points: published, state, symbol }: { points: Point[]; state: LiveStockFragment; symbol: string }) {
  const points = published.map((point) => withOverride(point, state))
  const full = Math.max(1, ...points.map((point) => point.stock))
  const stock = state.stock ?? full
  const share = (units: number) => 1 - Math.min(units, full) / full
  const half = Math.round(full / 2)
  const buy = formatMoney(state.listBuyPrice, symbol)
  const sell = formatMoney(state.listSellPrice, symbol)
  return (
    <Plot
      description={`Price curve. At the current stock of ${stock}, a unit costs ${buy} and sells for ${sell}.`}
      max={Math.max(...[...points, state].flatMap((point) => prices.map((price) => Number(point[price]))))}
      unit={0.01}
      legend={[`Buy, now ${buy}`, `Sell, now ${sell}`]}
      xLabels={[
        { at: 0, text: `${formatCount(full)} in stock` },
        ...(full > 3 ? [{ at: share(half), text: formatCount(half) }] : []),
        { at: 1, text: 'Sold out' },
      ]}
    >
      {({ x, y }) => (
        <>
          <line className="plot-now" x1={x(share(stock))} x2={x(share(stock))} y1={8} y2={y(0)} />
          {prices.map((price, series) => (
            <g key={price} className={`series-${series}`}>
              <polyline
                points={points
                  .flatMap((point) => (point[price] === null ? [] : `${x(share(point.stock))},${y(Number(point[price]))}`))
                  .join(' ')}
              />
              {state[price] !== null && <circle cx={x(share(stock))} cy={y(Number(state[price]))} r={5.5} />}
            </g>
          ))}
        </>
      )}
    </Plot>
  )
}
