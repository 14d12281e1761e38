import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Page } from '@playwright/test'
import { publish } from './game'
import { expect, expectAccessible, test } from './harness'
import { button, link } from './page'

const long = (word: string) => word.repeat(20).slice(0, 64)
const world = { setting: long('setting'), channel: long('channel') }

/** The files of the example game, with texts replaced. */
function exampleWith(replacements: Record<string, string>): Record<string, string> {
  const folder = fileURLToPath(new URL('../../examples/tidewrack', import.meta.url))
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? join(entry.parentPath, entry.name) : [],
  )
  const read = (path: string) =>
    Object.entries(replacements).reduce((text, [old, next]) => text.replace(old, next), readFileSync(path, 'utf8'))
  return Object.fromEntries(paths.map((path) => [relative(folder, path), read(path)]))
}

/** Lists what is wider than its place: the page, or a card, table, dialog or badge. */
function overflowing(page: Page) {
  return page
    .locator('html, .card, .card-flush, .stat, .tabs, .table-scroll, .badge, .button, dialog')
    .evaluateAll((elements) =>
      elements
        .filter((element) => element.scrollWidth > element.clientWidth + 1 && !element.matches('.topbar *'))
        .map((element) => `${element.className || element.tagName}: ${element.textContent?.slice(0, 60)}`),
    )
}

test('long names fit every screen, and a phone shows every column', async ({ page, server }) => {
  test.slow()
  const names = {
    '"settingId": "tidewrack"': `"settingId": "${world.setting}"`,
    'Tarred rope': long('Rope'),
    '"displayName": "Tidewrack"': `"displayName": "${long('Game')}"`,
  }
  await publish(server, exampleWith(names), world.channel, long('note'))
  const key = await server.createKey('ADMIN', { name: long('Admin') })
  await server.createKey('EDITOR', { settings: [world.setting], channels: [world.channel] })
  const player = long('player')
  const reason = long('reason')
  async function change(name: string, type: string, input: object) {
    const mutation = `mutation ($input: ${type}!) { done: ${name}(input: $input) { userErrors { message } } }`
    expect(await server.call(mutation, { input: { ...world, ...input } }, key)).toEqual({ done: { userErrors: [] } })
  }
  await change('transactionApply', 'TransactionApplyInput', {
    steps: [{ player, currency: 'crowns', amount: '500' }],
    source: long('source'),
    reason,
    idempotencyKey: 'grant',
  })
  await change('shopBuy', 'ShopBuyInput', { shop: 'chandlery', item: 'rope', quantity: 1, player, idempotencyKey: 'buy' })
  await change('shopPromotionStart', 'ShopPromotionStartInput', {
    shop: 'chandlery',
    key: long('sale'),
    discountPercent: '5',
    endsAt: '2099-01-01T00:00:00Z',
    reason,
  })
  const { draftCreate } = await server.call<{ draftCreate: { draft: { id: string } } }>(
    'mutation ($input: DraftCreateInput!) { draftCreate(input: $input) { draft { id } } }',
    { input: { ...world, key: long('Draft') } },
    key,
  )

  const inWorld = (path: string) => `/settings/${world.setting}/${path}?channel=${world.channel}`
  const screens = {
    '/': [],
    '/keys': ['Limits', 'Created', 'Revoke'],
    '/audit': ['When', 'Where', 'By'],
    [inWorld('releases')]: [],
    [inWorld('drafts')]: ['Started by'],
    [inWorld(`drafts/${encodeURIComponent(draftCreate.draft.id)}/shops`)]: [],
    [inWorld('shops/chandlery')]: ['Sell'],
    [inWorld('shops/chandlery/promotions')]: ['Covers', 'Starts', 'Ends', 'End'],
    [inWorld('trades')]: ['Shop'],
    [inWorld('economy')]: [],
    [inWorld('economy/transactions')]: ['Reason'],
    [inWorld('players')]: [],
    [inWorld(`players/${player}/ledger`)]: ['Cause', 'By', 'Reason'],
  }
  for (const [path, labels] of Object.entries(screens)) {
    await server.open(page, path, key)
    await expect(page.locator('main .card').first()).toBeVisible()
    await expect(page.locator('.loading')).toHaveCount(0)
    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 800 })
      for (const label of labels) await expect(page.getByRole('table').getByText(label, { exact: true }).last()).toBeVisible()
      await expect.poll(() => overflowing(page), `${path} at ${width}`).toEqual([])
    }
  }
  await expectAccessible(page)
})

test('messages keep the spelling of keys, and untranslated English runs left to right', async ({ page, server }) => {
  await publish(server, exampleWith({ 'A gentle first season, in shallow water.': 'Nobody has translated this.' }))
  await server.open(page, '/settings/tidewrack/rulesets/tidewrack?locale=ar&layers=fair_weather,storm_season')
  await expect(page.getByText('Nobody has translated this.')).toHaveCSS('direction', 'ltr')
  await expect(page.getByText('موسم العواصف', { exact: true })).toHaveCSS('direction', 'rtl')
  const firstLetterOf = (text: string) =>
    page.getByText(text).evaluate((element) => getComputedStyle(element, '::first-letter').textTransform)
  expect(await firstLetterOf('storm_season conflicts with')).toBe('none')

  await server.open(page, '/settings/tidewrack/shops/chandlery')
  await link(page, 'Promotions').click()
  await button(page, 'Start a sale').click()
  await page.getByLabel('Key').fill('late')
  await page.getByLabel('Ends').fill('2001-01-01T00:00')
  await page.getByLabel('Reason').fill('Testing')
  await button(page, 'Start').click()
  expect(await firstLetterOf('the end must lie in the future')).toBe('uppercase')
})
