import { serveEndpoint } from './endpoint'
import { game, publish } from './game'
import { expect, expectAccessible, test } from './harness'
import { button, confirm, link, submit, tab } from './page'

const exchange = {
  title: 'Exchange',
  currency: 'PLACEHOLDER',
  balancePlaceholder: '%coins%',
  addCommand: 'give {player} {amount}',
  removeCommand: 'take {player} {amount}',
  items: [{ item: 'rope', priceMode: 'FIXED', fixedBuyPrice: 12, dynamicPricing: { stockMax: 10 } }],
}

test('trades that the game leaves unanswered are announced, resolved and asked about again', async ({ page, server }) => {
  let answering = false
  const url = await serveEndpoint((_, body) => {
    if ((JSON.parse(body) as { type?: string }).type === 'balance') return { status: 200, body: { balance: '1,250.5' } }
    return answering ? { status: 200, body: { status: 'applied' } } : { status: 502 }
  })
  await publish(server, game('mint', { ember: {} }, { items: { rope: { name: 'Rope' } }, 'shop-definitions': { exchange } }))
  await server.open(page, '/settings/mint/shops/exchange')
  await link(page, 'currency endpoint').click()
  await button(page, 'Set an endpoint').click()
  await page.getByLabel('URL').fill(url)
  await button(page, 'Save').click()
  await expect(page.locator('.secret')).toContainText('whsec_')
  await button(page, 'Done').click()

  await server.call(
    `mutation {
      shopBuy(input: {setting: "mint", shop: "exchange", item: "rope", quantity: 2, player: "ann", idempotencyKey: "1"}) { __typename }
    }`,
  )
  await server.open(page, '/settings/mint/shops/exchange/menu?player=bob')
  await expect(page.locator('.menu-wallet')).toContainText('1,250.50')
  await page.getByRole('button', { name: /^Buy 1 for/ }).click()
  await expect(page.getByText('The game has not answered 2 trades')).toBeVisible()

  await tab(page, 'Shop', 'Stock').click()
  await expect(page.getByText('3 reserved')).toBeVisible()
  await button(page, 'Edit all').click()
  await submit(page, 'Apply')
  await expect(page.getByRole('button', { name: 'edit stock of Rope' })).toHaveText('7 / 10')

  await server.open(page, '/settings/mint/players/ann')
  await expect(page.getByRole('heading', { name: 'Buys 2 × rope for 24.00' })).toBeVisible()

  await link(page, 'See what is pending').click()
  const cardOf = (player: string) => page.locator('.card').filter({ has: link(page, player) })
  await expect(cardOf('ann')).toContainText(/Buys 2 × rope for 24.00.*502/)
  await expectAccessible(page)
  await button(cardOf('ann'), 'Resolve').click()
  await expect(page.getByRole('dialog')).toContainText('take ann 24')
  await page.getByLabel('What the game did').selectOption('REFUSED')
  await confirm(page, 'Resolve')
  await expect(cardOf('ann')).toBeHidden()
  const retried = page.waitForResponse((response) => response.request().postData()?.includes('mutation PendingTradeRetry') ?? false)
  await button(cardOf('bob'), 'Ask again').click()
  expect(await (await retried).json()).toMatchObject({ data: { pendingTradeRetry: { trade: null, pendingTrade: {}, userErrors: [] } } })

  await expect(button(page, 'Ask again')).toBeEnabled()
  answering = true
  // The server's own next call may have settled it already, and taken the button with it.
  await button(page, 'Ask again').evaluateAll((buttons: HTMLElement[]) => buttons[0]?.click())
  await expect(page.getByText('Nothing is pending')).toBeVisible()
  await tab(page, 'Trades', 'History').click()
  await expect(page.getByRole('table').getByRole('row')).toContainText(['Trade', /bob.*Bought 1 × Rope.*Settled/])
  await expect(page.getByRole('table').getByRole('row')).toHaveCount(2)

  await tab(page, 'Trades', 'Game currency').click()
  await button(page, 'Remove').click()
  await submit(page, 'Remove')
  await expect(page.getByText('This channel has no currency endpoint')).toBeVisible()
})

test('an erased player is gone, and the books still balance', async ({ page, server }) => {
  await server.open(page, '/settings/tidewrack/players/diver')
  await button(page, 'Erase').click()
  await expect(button(page.getByRole('dialog'), 'Erase')).toBeDisabled()
  await page.getByLabel('Type the player’s key').fill('diver')
  await submit(page, 'Erase')
  await expect(page.getByText('No players yet')).toBeVisible()

  await link(page, 'Trades').click()
  await tab(page, 'Trades', 'Books').click()
  await button(page, 'Check the books').click()
  await expect(page.getByText(/The books balance, over [1-9]/)).toBeVisible()
})
