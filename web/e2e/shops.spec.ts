import type { Page } from '@playwright/test'
import { expect, expectAccessible, test } from './harness'
import { confirm, rowOf, tab } from './page'

const shop = '/settings/tidewrack/shops/chandlery'

const stockOf = (page: Page, name: string) => page.getByRole('button', { name: `edit stock of ${name}` })

test.beforeEach(({ server }) => server.call('mutation { shopReset(input: {setting: "tidewrack", shop: "chandlery"}) { __typename } }'))

test('a purchase in the menu shows in a second tab, and can be reversed', async ({ page, context, server }) => {
  const second = await context.newPage()
  await server.open(second, shop)
  await expect(stockOf(second, 'Tarred rope')).toHaveText('100 / 100')
  await expect(second.getByRole('timer')).toHaveText(/\dh \d\dm|Due now/)
  await expectAccessible(second)

  await server.open(page, `${shop}/menu`)
  await page.getByRole('button', { name: 'Play as diver' }).click()
  await expect(page.locator('.menu-wallet')).toContainText('2,500.00')
  const menu = page.getByRole('toolbar', { name: 'Shop menu' })
  await menu.getByRole('button', { name: 'Tarred rope' }).click()
  await expect(stockOf(second, 'Tarred rope')).toHaveText('99 / 100')
  await expect(page.getByRole('region', { name: 'Slot details' })).toContainText('In stock: 99/100')
  await expect(page.locator('.menu-wallet')).not.toContainText('2,500.00')
  await expectAccessible(page)

  await page.keyboard.press('Shift+Enter')
  await menu.getByRole('button', { name: 'Buy an amount' }).click()
  await page.getByRole('dialog').getByRole('textbox').fill('9')
  await page.keyboard.press('Enter')
  await expect(second.getByRole('img', { name: 'Price curve. At the current stock of 90' })).toBeVisible()

  await tab(page, 'Shop', 'History').click()
  await rowOf(page, 'Bought 9 × Tarred rope').getByRole('button', { name: 'Reverse' }).click()
  await confirm(page, 'Reverse')
  await expect(rowOf(page, 'Bought 9 × Tarred rope')).toContainText('Reversed')
  await expect(stockOf(second, 'Tarred rope')).toHaveText('99 / 100')

  await tab(page, 'Shop', 'Menu').click()
  await page.getByRole('button', { name: 'Play as diver' }).click()
  await expect(page.locator('.menu-wallet')).toBeVisible()
  await menu.getByRole('button', { name: 'Tarred rope' }).click({ button: 'right' })
  await expect(stockOf(second, 'Tarred rope')).toHaveText('100 / 100')

  await tab(page, 'Shop', 'Charts').click()
  await expect(page.getByRole('img', { name: 'Bought 1, Sold 1' })).toBeVisible()
  await expectAccessible(page)
})

test('two operators editing one stock get a conflict', async ({ page, context, server }) => {
  const other = await context.newPage()
  for (const operator of [page, other]) {
    await server.open(operator, shop, await server.createKey('OPERATOR'))
    await stockOf(operator, 'Air flask').click()
  }
  await other.getByLabel('Stock of Air flask', { exact: true }).fill('40')
  await other.keyboard.press('Enter')
  await expect(stockOf(other, 'Air flask')).toHaveText('40 / 60')
  await expect(stockOf(other, 'Air flask')).toBeFocused()

  await page.getByLabel('Stock of Air flask', { exact: true }).fill('10')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('the stock changed to 40')
  await expect(stockOf(other, 'Air flask')).toHaveText('40 / 60')
  await page.getByRole('button', { name: 'Overwrite' }).click()
  await expect(stockOf(other, 'Air flask')).toHaveText('10 / 60')

  await page.getByRole('button', { name: 'Edit all' }).click()
  await page.getByLabel('Change', { exact: true }).selectOption('Set to')
  await page.getByLabel('Units').fill('5')
  await stockOf(other, 'Air flask').click()
  await other.keyboard.type('20\n')
  await expect(stockOf(other, 'Air flask')).toHaveText('20 / 60')
  await page.getByRole('button', { name: 'Apply' }).click()
  await expect(page.getByRole('alert')).toContainText('A stock changed')
  await expect(stockOf(other, 'Air flask')).toHaveText('20 / 60')
  await confirm(page, 'Overwrite')
  await expect(stockOf(other, 'Air flask')).toHaveText('5 / 60')
})

test('an operator edits in bulk, resets, overrides, pauses and runs a sale', async ({ page, server }) => {
  await server.open(page, `${shop}?item=lamp`, await server.createKey('OPERATOR'))
  await page.getByLabel('Select Tarred rope').check()
  await page.getByLabel('Select Diving lamp').check()
  await page.getByRole('button', { name: 'Edit 2 stocks' }).click()
  await page.getByLabel('Change', { exact: true }).selectOption('Remove')
  await page.getByLabel('Units').fill('3')
  await confirm(page, 'Apply')
  await expect(page.getByRole('button', { name: 'edit stock of' })).toHaveText(['97 / 100', '60 / 60', '5 / 8'])

  await page.getByRole('button', { name: 'Reset shop' }).click()
  await confirm(page, 'Reset')
  await expect(stockOf(page, 'Diving lamp')).toHaveText('8 / 8')

  await page.getByRole('button', { name: 'Override prices' }).click()
  await page.getByLabel('Buy price').fill('99.95')
  await confirm(page, 'Override')
  await expect(rowOf(page, 'Diving lamp')).toContainText('99.95')

  await page.getByRole('button', { name: 'Pause item' }).click()
  await confirm(page, 'Pause')
  await expect(rowOf(page, 'Diving lamp')).toContainText('Paused')

  await tab(page, 'Shop', 'Promotions').click()
  await page.getByRole('button', { name: 'Start a sale' }).click()
  await page.getByLabel('Key').fill('regatta')
  await page.getByLabel('Covers').selectOption('SELL')
  await page.getByLabel('Discount').clear()
  await page.getByLabel('Bonus').fill('12.5')
  await confirm(page, 'Start')
  await expect(rowOf(page, 'regatta')).toContainText('Running12.5% bonus')
  await page.getByRole('button', { name: 'End regatta' }).click()
  await confirm(page, 'End it')
  await expect(rowOf(page, 'regatta')).toBeHidden()
})

test('a reader sees the shop but cannot edit or play', async ({ page, server }) => {
  await server.open(page, shop, await server.createKey('READER'))
  await expect(rowOf(page, 'Tarred rope')).toContainText('100 / 100')
  await expect(page.getByRole('button', { name: /edit|reset|pause|override/i })).toHaveCount(0)
  await expect(page.getByRole('navigation', { name: 'Shop', exact: true }).getByRole('link')).toHaveText(['Stock', 'Menu', 'Promotions'])

  await tab(page, 'Shop', 'Menu').click()
  await expect(page.getByRole('button', { name: /^Buy 1/ })).toBeDisabled()
})

test('a player gets grants, and a name holding markup stays text', async ({ page, server }) => {
  const name = '<script>alert(1)</script><red>'
  const key = 'a/b@c%20'
  await server.open(page, `/settings/tidewrack/players?search=${encodeURIComponent(key)}`)
  await page.getByRole('link', { name: 'as a new player' }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(key)
  await page.getByRole('button', { name: 'Rename' }).click()
  await page.getByLabel('Display name').fill(name)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name)

  await page.getByRole('button', { name: 'Change crowns' }).click()
  await page.getByLabel('Amount').fill('12.5')
  await confirm(page, 'Grant')
  await expect(rowOf(page, 'crowns')).toContainText('12.50')

  await page.getByRole('button', { name: 'Grant an item' }).click()
  await page.getByLabel('Item', { exact: true }).fill('kelp')
  await page.getByLabel('Units').fill('4')
  await confirm(page, 'Grant')
  await expect(rowOf(page, 'Dried kelp')).toContainText('4')

  await page.getByRole('button', { name: 'Set a fact' }).click()
  await page.getByLabel('Fact', { exact: true }).fill('guild_rank')
  await page.getByLabel('Value').fill('2')
  await confirm(page, 'Set')
  await expect(rowOf(page, 'guild_rank')).toContainText('2')
  await expectAccessible(page)

  await server.open(page, `${shop}/menu?player=${encodeURIComponent(key)}`)
  await page.getByRole('button', { name: 'Information' }).click()
  await expect(page.getByRole('log')).toContainText(`Well met, ${name}.`)
})
