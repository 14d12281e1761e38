import { graphql, mutate, newKey, query } from './client'
import { button, element, list, locale, row, section, text } from './dom'
import { playing } from './playing'

const Market = graphql(`
  query Market($run: ID!, $locale: Locale) {
    run(id: $run) {
      view(locale: $locale) {
        market {
          places {
            key
            label
          }
        }
      }
      marketDay {
        number
        place(locale: $locale) {
          label
        }
        sellers(locale: $locale) {
          key
          label
          wares {
            nodes {
              entry {
                reference
                label
              }
              price {
                text
              }
              stock
            }
          }
        }
      }
    }
  }
`)

const MarketVisit = graphql(`
  mutation MarketVisit($input: MarketVisitInput!) {
    marketVisit(input: $input) {
      userErrors {
        message
      }
    }
  }
`)

const MarketBuy = graphql(`
  mutation MarketBuy($input: MarketBuyInput!) {
    marketBuy(input: $input) {
      total {
        text
      }
      userErrors {
        message
      }
    }
  }
`)

const MarketSell = graphql(`
  mutation MarketSell($input: MarketSellInput!) {
    marketSell(input: $input) {
      total {
        text
      }
      userErrors {
        message
      }
    }
  }
`)

// None of these three draws anything: the run's subscriptions announce what they change.

async function visit(place: string) {
  await mutate(MarketVisit, { input: { run: playing.run, place, locale: locale(), idempotencyKey: newKey() } })
  return ''
}

async function buy(seller: string | null, item: string) {
  const { marketBuy } = await mutate(MarketBuy, {
    input: { sheet: playing.sheet, seller, item, locale: locale(), idempotencyKey: newKey() },
  })
  return `Paid: ${marketBuy.total?.text}`
}

export async function sell(item: string) {
  const { marketSell } = await mutate(MarketSell, { input: { sheet: playing.sheet, item, locale: locale(), idempotencyKey: newKey() } })
  return `Received: ${marketSell.total?.text}`
}

/** The ruleset's sellers, who trade with the sheet's bag in the ruleset's coins, under the run's layers. */
export const drawMarket = section('market', async () => {
  const run = playing.run ? (await query(Market, { run: playing.run, locale: locale() })).run : null
  if (!run?.view?.market) return [element('h2', {}, 'Market'), 'Start a run to go to market.']
  const day = run.marketDay
  const places = run.view.market.places.map(({ key, label }) => button(`visit ${key}`, `Visit: ${label}`, () => visit(key)))
  const sellers = (day?.sellers ?? []).map(({ key, label, wares }) =>
    list(
      label ?? 'Wares',
      wares.nodes.map(({ entry, price, stock }) =>
        row(
          entry.label,
          stock === null ? '' : `${stock} left`,
          price?.text ?? '',
          button(`buy ${key} ${entry.reference}`, 'Buy', () => buy(key, entry.reference)),
        ),
      ),
    ),
  )
  return [
    element('h2', {}, 'Market', day ? `, day ${day.number}: ` : '', text(day?.place?.label ?? '')),
    element('p', { className: 'buttons' }, ...places),
    ...sellers,
  ]
})
