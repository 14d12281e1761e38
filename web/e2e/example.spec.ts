import type { Locator, Page } from '@playwright/test'
import { expect, expectAccessible, test } from './harness'
import { button, link, rowOf } from './page'

const region = (page: Page, name: string) => page.getByRole('region', { name })
const line = (within: Locator, text: string | RegExp) => within.getByRole('listitem').filter({ hasText: text })

test('the example page plays a run and a shop, and the dashboard shows the sheet as it changes', async ({ page, context, server }) => {
  await expect.poll(() => server.greeting).toContain('#token=')
  await page.goto(/Example\s+(\S+)/.exec(server.greeting)?.[1] ?? '')
  const [ruleset, sheet, market, shop] = [region(page, 'Ruleset'), region(page, 'Sheet'), region(page, 'Market'), region(page, 'Shop')]
  await expect(ruleset).toContainText('anchors')
  expect(page.url()).not.toContain('token')
  await page.getByLabel('Lean year').check()
  await expect(ruleset).not.toContainText('anchors')
  await page.getByLabel('Storm season').check()
  await expect(page.getByLabel('Fair weather')).toBeDisabled()
  await button(page, 'Start a run with these layers').click()
  await expect(line(sheet, 'herrings')).toHaveText('herrings40')

  const dashboard = await context.newPage()
  await server.open(dashboard, '/settings/tidewrack/players/diver/sheets', await server.createKey('OPERATOR'))
  await expect(dashboard.getByRole('table', { name: 'Runs' })).toContainText('Lean year, Storm season')
  await expect(rowOf(dashboard, 'Maren')).toContainText('40 herrings')
  await link(dashboard, 'Maren').click()
  await expect(dashboard.getByRole('main')).toContainText(/CallingWrecker.*Lungs3.*Swim\+5 \(Seasoned\)/)

  await button(market, 'Visit: jetty').click()
  await expect(market.getByRole('heading', { level: 3 })).toHaveText(['chandler'])
  await button(line(market, /lamp/i), 'Buy').click()
  await expect(page.getByRole('status')).toHaveText('Paid: 12 herrings')
  await expect(line(sheet, 'herrings')).toHaveText('herrings28')
  await expect(rowOf(dashboard, 'herrings')).toContainText('28')
  await expectAccessible(dashboard)
  await button(line(sheet, /lamp/i), 'Sell').click()
  await expect(page.getByRole('status')).toContainText('Received: ')

  const rope = line(shop, 'Tarred rope')
  await button(rope, 'Buy').click()
  await expect(rope.locator('bdi, small')).toContainText(['You have 1', '99 left'])
  await server.call(
    'mutation { shopStockSet(input: {setting: "tidewrack", shop: "chandlery", item: "rope", stock: 7, expectedStock: 99}) { __typename } }',
  )
  await expect(rope).toContainText('7 left')
  await expectAccessible(page)

  await page.reload()
  await expect(market).toContainText('day 1: jetty')
  await page.getByLabel('Language').selectOption('pt-BR')
  await expect(sheet).toContainText('Pulmões')
})

test('the example page asks for a token when it has none that works', async ({ page, server, expectedErrors }) => {
  expectedErrors.push(/401/)
  await page.goto(`${server.url}/example#token=a.b.c`)
  await expect(page.getByRole('status')).toContainText('token')
  const { playerTokenCreate } = await server.call<{ playerTokenCreate: { token: string } }>(
    'mutation { playerTokenCreate(input: {setting: "tidewrack", player: "ann"}) { token } }',
  )
  await page.getByLabel('Player token').fill(playerTokenCreate.token)
  await button(page, 'Play').click()
  await expect(region(page, 'Shop')).toContainText('Wallet: 0.00')
  await button(line(region(page, 'Shop'), 'Tarred rope'), 'Buy').click()
  await expect(page.getByRole('status')).toContainText('your purse is too light')
})
