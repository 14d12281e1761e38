import type { Page } from '@playwright/test'
import { expect, expectAccessible, test } from './harness'
import { button } from './page'
import type { Server } from './server'

/** Starts a draft on the example game. Returns the address of its shops, and a way to read one of them from the server. */
async function startDraft(server: Server, key: string) {
  const { draftCreate } = await server.call<{ draftCreate: { draft: { id: string } } }>(
    'mutation ($key: String!) { draftCreate(input: {setting: "tidewrack", key: $key}) { draft { id } } }',
    { key },
  )
  const { id } = draftCreate.draft
  async function stored(shop: string) {
    const { draft } = await server.call<{ draft: { definition: { body: { items: object[] } } } }>(
      'query ($id: ID!, $shop: String!) { draft(id: $id) { definition(kind: "shop-definitions", key: $shop) { body } } }',
      { id, shop },
    )
    return draft.definition.body
  }
  return { path: `/settings/tidewrack/drafts/${encodeURIComponent(id)}/shops`, stored }
}

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true })
const product = (page: Page, key: string) => page.getByRole('list', { name: 'Products' }).getByRole('button', { name: key })
const slot = (page: Page, index: number) => page.getByRole('toolbar', { name: 'Shop menu' }).locator(`[data-slot="${index}"]`)

async function enter(page: Page, label: string, text: string) {
  await field(page, label).fill(text)
  await page.keyboard.press('Enter')
}

test('two people change one shop, and typing follows its product when the other removes the one above', async ({
  page,
  context,
  server,
}) => {
  const { path, stored } = await startDraft(server, 'Prices')
  const other = await context.newPage()
  await server.open(page, path)
  await server.open(other, path, await server.createKey('EDITOR'))
  await enter(other, 'Buy price', '12')
  await expect(page.getByRole('img', { name: /Price curve.*costs 12/ })).toBeVisible()
  await enter(page, 'Sell price', 'dear')
  await expect(field(other, 'Sell price')).toHaveAccessibleDescription(/sellPrice.*number/)
  await expect(other.getByText('drawn again when the draft has no errors')).toBeVisible()
  await expect(product(other, 'rope')).toContainText('Error')
  await expectAccessible(page)

  await product(page, 'biscuit').click()
  await field(page, 'Full stock').fill('7')
  await button(other, 'Remove').click()
  await expect(product(page, 'rope')).toBeHidden()
  await page.keyboard.press('Enter')
  await expect.poll(async () => (await stored('chandlery')).items[2]).toMatchObject({ item: 'biscuit', dynamicPricing: { stockMax: 7 } })

  // A category still lists the rope.
  await expect(page.getByText('SHOP_UNKNOWN_REFERENCE').first()).toBeVisible()
  await button(other, 'Undo').click()
  await product(other, 'rope').click()
  await enter(other, 'Sell price', '5')

  await button(other, 'Money, limits and resets').click()
  await field(other, 'Reset').selectOption('weekly')
  await enter(other, 'Day of the week', '3')
  await button(page, 'Texts').click()
  await enter(page, 'Paused message', '<b>Back soon')
  await expect
    .poll(() => stored('chandlery'))
    .toMatchObject({ reset: { case: 'weekly', value: { day: 3, hour: 6 } }, pausedMessage: '<b>Back soon' })

  await button(page, 'Menu').click()
  await button(other, 'Menu').click()
  await field(other, 'Layout to edit').selectOption('footer (shell quayside)')
  await button(other, 'Row 1, column 5: close').dragTo(button(other, 'Row 1, column 9: empty'))
  await expect(slot(page, 53)).toHaveAccessibleName('Close')
})

test('by keyboard alone, a new shop gets a product and a layout of its own', async ({ page, server }) => {
  const { path, stored } = await startDraft(server, 'Stall')
  async function press(...keys: string[]) {
    for (const key of keys) await page.keyboard.press(key)
  }
  async function tabTo(name: string, key = 'Tab') {
    const target = button(page, name).or(field(page, name))
    await expect(target).toBeEnabled()
    while (!(await target.evaluate((element) => element === document.activeElement))) await press(key)
  }
  await server.open(page, path)
  await tabTo('New shop')
  await press('Enter')
  await page.keyboard.type('stall\n')
  await expect(page.getByText('This shop has no products')).toBeVisible()
  await tabTo('Add a product')
  await press('Enter')
  await page.keyboard.type('kelp\n')
  await tabTo('Buy price')
  await page.keyboard.type('1,5\n')
  await tabTo('Menu', 'Shift+Tab')
  await press('Enter')
  await tabTo('Give it its own')
  await press('Enter')
  await tabTo('Row 1, column 1: Product')
  await press(...Array<string>(5).fill('ArrowDown'), 'Tab', 'Tab', 'Tab', 'Tab', 'Enter')
  await expect(slot(page, 45)).toHaveAccessibleName('Information')
  // It passes over the other buttons, which stay where they are.
  await press(...Array<string>(9).fill('Shift+ArrowRight'))
  await expect(slot(page, 53)).toHaveAccessibleName('Information')
  await expect(slot(page, 49)).toHaveAccessibleName('Close')
  await press(...Array<string>(4).fill('ArrowLeft'), 'Delete')
  await expect(slot(page, 49)).toBeHidden()
  await expectAccessible(page)
  expect(await stored('stall')).toMatchObject({ items: [{ item: 'kelp', fixedBuyPrice: 1.5 }], mainLayoutId: 'main' })
})
