import { client, graphql, mutate, newKey, query, setting } from './client'
import { button, element, list, locale, row, section, text } from './dom'

const shop = 'chandlery'

const Shop = graphql(`
  query Shop($setting: String!, $shop: String!, $locale: Locale) {
    setting(key: $setting) {
      shop(key: $shop, locale: $locale) {
        title {
          plain
        }
        currency {
          symbol
        }
        wallet {
          balance
        }
        items {
          nodes {
            key
            name {
              plain
            }
            held
            state {
              stock
            }
            quote {
              total
            }
          }
        }
      }
    }
  }
`)

const ShopBuy = graphql(`
  mutation ShopBuy($input: ShopBuyInput!) {
    shopBuy(input: $input) {
      message {
        plain
      }
      userErrors {
        message
      }
    }
  }
`)

const StockChanged = graphql(`
  subscription StockChanged($setting: String!, $shop: String!) {
    stockChanged(setting: $setting, shop: $shop) {
      id
    }
  }
`)

const WalletChanged = graphql(`
  subscription WalletChanged($setting: String!) {
    walletChanged(setting: $setting) {
      id
    }
  }
`)

/** With `maxTotal`, the player never pays more than the price that they saw, although others' purchases raise it. */
async function buy(item: string, maxTotal: string) {
  const input = { setting, shop, item, maxTotal, locale: locale(), idempotencyKey: newKey() }
  const { shopBuy } = await mutate(ShopBuy, { input }).finally(drawShop)
  return shopBuy.message?.plain ?? ''
}

/** A shop whose stock all players share. It trades with the player's wallet and inventory, and knows nothing of runs. */
export const drawShop = section('shop', async () => {
  const found = (await query(Shop, { setting, shop, locale: locale() })).setting?.shop
  if (!found) return []
  const money = (amount: string) => `${amount} ${found.currency.symbol}`
  const rows = found.items.nodes.flatMap(({ key, name, held, state: { stock }, quote: { total } }) => {
    if (total === null) return []
    const label = element('span', {}, text(name.plain), element('small', {}, held ? `You have ${held}` : ''))
    return row(
      label,
      stock === null ? '' : `${stock} left`,
      money(total),
      button(`shop ${key}`, 'Buy', () => buy(key, total)),
    )
  })
  return [
    element('h2', {}, 'Shop: ', text(found.title.plain)),
    element('p', {}, 'Wallet: ', text(money(found.wallet?.balance ?? '0.00'))),
    list('For sale', rows),
  ]
})

export function followShop() {
  client.subscription(StockChanged, { setting, shop }).subscribe(drawShop)
  client.subscription(WalletChanged, { setting }).subscribe(drawShop)
}
