import { randomUUID } from 'node:crypto'
import type { Page, Route } from '@playwright/test'
import { game, publish } from './game'
import { expect, expectAccessible, test } from './harness'
import { button, rowOf, submit } from './page'
import type { Server } from './server'

const shop = '/settings/tidewrack/shops/chandlery'
const stockOf = (page: Page, name: string) => page.getByRole('button', { name: `edit stock of ${name}` })

/** Runs a mutation on the example game as another client would, and fails if it is refused. */
async function mutate(server: Server, name: string, input: string) {
  const { result } = await server.call<{ result: { userErrors: object[] } }>(
    `mutation { result: ${name}(input: {setting: "tidewrack", ${input}}) { userErrors { message } } }`,
  )
  expect(result.userErrors).toEqual([])
}
const operate = (server: Server, name: string, input: string) => mutate(server, name, `shop: "chandlery", reason: "Testing", ${input}`)
const grant = (server: Server, player: string, amount: string) =>
  mutate(server, 'walletGrant', `player: "${player}", currency: "crowns", amount: "${amount}", idempotencyKey: "${randomUUID()}"`)
const buyRope = (server: Server, player: string) =>
  mutate(server, 'shopBuy', `shop: "chandlery", item: "rope", player: "${player}", idempotencyKey: "${randomUUID()}"`)
const inSeconds = (seconds: number) => JSON.stringify(new Date(Date.now() + seconds * 1000))

/** Handles each request of the page that runs a mutation of this name. */
const intercept = (page: Page, mutation: string, handle: (route: Route) => Promise<void>) =>
  page.route('**/graphql', (route) => (route.request().postData()?.includes(`mutation ${mutation}`) ? handle(route) : route.fallback()))

/** Lets the server carry out the next such mutation, and drops its answer. */
function loseNextReply(page: Page, mutation: string) {
  let lost = false
  return intercept(page, mutation, async (route) => {
    if (lost) return route.fallback()
    lost = true
    await route.fetch()
    await route.abort()
  })
}

test.beforeEach(({ server }) => operate(server, 'shopReset', ''))

test('a stock can be set while a player keeps buying, and after a lost reply', async ({ page, server, expectedErrors }) => {
  expectedErrors.push(/ERR_FAILED/)
  await grant(server, 'busy', '1000')
  await server.open(page, shop)
  await loseNextReply(page, 'StockUpdate')
  await stockOf(page, 'Tarred rope').click()
  await page.keyboard.type('70\n')
  await expect(rowOf(page, 'Tarred rope').getByRole('alert')).toContainText('did not answer')
  await button(page, 'Save').click()
  await expect(stockOf(page, 'Tarred rope')).toHaveText('70 / 100')

  await intercept(page, 'StockUpdate', async (route) => {
    await buyRope(server, 'busy')
    await route.fallback()
  })
  await stockOf(page, 'Tarred rope').click()
  await page.keyboard.type('50\n')
  await button(page, 'Overwrite').click()
  await expect(stockOf(page, 'Tarred rope')).toHaveText('50 / 100')

  await page.getByLabel('Select Tarred rope').check()
  await button(page, 'Edit 1 stock').click()
  await page.getByLabel('Change', { exact: true }).selectOption('Set to')
  await page.getByLabel('Units').fill('30')
  await button(page, 'Apply').click()
  await submit(page, 'Overwrite')
  await expect(stockOf(page, 'Tarred rope')).toHaveText('30 / 100')

  await button(page, 'Edit all').click()
  await submit(page, 'Apply')
  await expect(stockOf(page, 'Tarred rope')).toHaveText('100 / 100')
})

test('ticks are kept from page to page', async ({ page, server }) => {
  const keys = Array.from({ length: 51 }, (_, index) => `part${index + 1}`)
  const items = Object.fromEntries(keys.map((key) => [key, { name: key }]))
  const depot = { items: keys.map((item) => ({ item, priceMode: 'FIXED', fixedBuyPrice: 1, dynamicPricing: { stockMax: 9 } })) }
  await publish(server, game('parts', { ember: {} }, { items, 'shop-definitions': { depot } }))
  await server.open(page, '/settings/parts/shops/depot')
  await page.getByLabel('Select part50').check()
  await button(page, 'Next').click()
  await page.getByLabel('Select part51').check()
  await expect(page.getByText('1 ticked on other pages')).toBeVisible()
  await button(page, 'Edit 2 stocks').click()
  await page.getByLabel('Change', { exact: true }).selectOption('Remove')
  await page.getByLabel('Units').fill('2')
  await submit(page, 'Apply')
  await expect(stockOf(page, 'part51')).toHaveText('7 / 9')
  await button(page, 'Previous').click()
  await expect(stockOf(page, 'part50')).toHaveText('7 / 9')
})

test('the stock and a menu follow sales, overrides and grants', async ({ page, context, server, expectedErrors }) => {
  expectedErrors.push(/ERR_FAILED/)
  const stock = await context.newPage()
  await server.open(stock, shop)
  // Without polling, whatever the menu learns comes from a subscription.
  await page.addInitScript('window.setInterval = () => 0')
  await server.open(page, `${shop}/menu?player=shopper`)
  const wallet = page.locator('.menu-wallet')
  const menu = page.getByRole('toolbar', { name: 'Shop menu' })
  const details = page.getByRole('region', { name: 'Slot details' })
  await expect(details).toContainText('Buy 1 for 10.50')
  await grant(server, 'shopper', '1000')
  await expect(wallet).toContainText('1,000.00')

  await operate(server, 'shopPromotionStart', `key: "regatta", discountPercent: "20", items: ["rope"], startsAt: ${inSeconds(1)}`)
  await expect(details).toContainText('Buy 1 for 8.40')
  await expect(rowOf(stock, 'Tarred rope')).toContainText('20% off, 20% less for sellers')
  const leftOf = async (part: string) => (await rowOf(stock, 'Tarred rope').locator(part).boundingBox())?.x ?? NaN
  expect(await leftOf('.badge')).toBeGreaterThanOrEqual(await leftOf('.stock-name'))
  await expect(rowOf(stock, 'Air flask')).not.toContainText('%')
  await expectAccessible(stock)
  await operate(server, 'shopPromotionEnd', 'key: "regatta"')
  await expect(details).toContainText('Buy 1 for 10.50')
  await expect(rowOf(stock, 'Tarred rope')).not.toContainText('%')

  const dialog = page.getByRole('dialog')
  await menu.getByRole('button', { name: 'Tarred rope' }).click({ modifiers: ['Shift'] })
  await menu.getByRole('button', { name: 'Buy an amount' }).click()
  await dialog.getByRole('textbox').fill('2')
  await expect(dialog).toContainText('Buy 2 for 21.00')
  // The price rises while the click is on its way.
  await intercept(page, 'MenuClick', async (route) => {
    await operate(server, 'shopPriceOverride', `item: "rope", buyPrice: "300", until: ${inSeconds(3600)}`)
    await route.fallback()
  })
  await page.keyboard.press('Enter')
  await expect(page.getByRole('log')).toContainText('630.00')
  await page.unrouteAll()
  await expect(wallet).toContainText('1,000.00')

  const heightsOfCurve = async () => (await stock.locator('.series-0 polyline').getAttribute('points'))?.match(/(?<=,)\S+/g)
  await expect.poll(async () => new Set(await heightsOfCurve()).size).toBe(1)

  await menu.getByRole('button', { name: 'Buy an amount' }).click()
  await dialog.getByRole('textbox').fill('٣')
  await expect(dialog).toContainText('Buy 3 for 945.00')
  await operate(server, 'shopPriceOverride', `item: "rope", buyPrice: "310", until: ${inSeconds(3600)}`)
  await expect(dialog).toContainText(/Buy 3 for 976.50.*changed from 315.00.cr to 325.50/)
  await expect(button(dialog, 'Confirm')).toBeDisabled()
  await button(dialog, 'Accept the new price').click()
  await loseNextReply(page, 'MenuClick')
  await dialog.getByRole('textbox').press('Enter')
  await expect(dialog).toContainText('did not answer')
  await dialog.getByRole('textbox').press('Enter')
  await expect(page.getByRole('log')).toContainText('976.50')
  await expect(wallet).toContainText('23.50')
  await operate(server, 'shopPriceRestore', 'item: "rope"')

  await server.open(stock, `${shop}/promotions`)
  await button(stock, 'Start a sale').click()
  await stock.getByLabel('Covers').selectOption('BOTH')
  await expect(stock.getByRole('dialog')).toContainText('Players will be paid 10% less')
})

test.describe('in Tokyo', () => {
  test.use({ timezoneId: 'Asia/Tokyo' })

  test('a link to trades means the same elsewhere, names find players, and a reversal arrives', async ({ page, browser, server }) => {
    for (const [player, name] of Object.entries({ 'p-1': 'Mara Voss', 'p-2': 'Twin', 'p-3': 'Twin' })) {
      await mutate(server, 'playerDisplayNameSet', `player: "${player}", displayName: "${name}"`)
      await grant(server, player, '100')
      await buyRope(server, player)
    }
    const now = Date.now()
    const clockAt = (hours: number) => new Date(now + hours * 3_600_000).toISOString().slice(0, 16)
    await server.open(page, '/settings/tidewrack/trades')
    await page.getByLabel('From').fill(clockAt(8))
    await page.getByLabel('Until').fill(clockAt(10))
    await page.getByLabel('Player').fill('twin')
    await button(page, 'p-3').click()
    await expect(rowOf(page, 'Bought')).toHaveText([/p-3/])
    await page.getByLabel('Player').fill(' mara voss ')
    await expect(rowOf(page, 'Bought')).toHaveText([/p-1/])

    const elsewhere = await browser.newPage({ timezoneId: 'UTC' })
    await elsewhere.goto(`${page.url()}#key=${server.adminKey}`)
    await expect(rowOf(elsewhere, 'Bought')).toHaveText([/p-1/])
    await expect(elsewhere.getByLabel('From')).toHaveValue(clockAt(-1))
    await rowOf(elsewhere, 'Bought').getByRole('button', { name: 'Reverse' }).click()
    await elsewhere.getByLabel('Reason').fill('Testing')
    await submit(elsewhere, 'Reverse')
    await elsewhere.close()
    await expect(rowOf(page, 'Bought')).toContainText('Reversed')

    await server.open(page, `${shop}/menu`)
    for (const [typed, key] of Object.entries({ 'Mara Voss ': 'p-1', ' p-2 ': 'p-2' })) {
      await page.getByLabel('Player', { exact: true }).fill(typed)
      await page.keyboard.press('Enter')
      await expect(page).toHaveURL(new RegExp(`player=${key}$`))
    }
  })
})
