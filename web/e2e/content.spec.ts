import { game, publish } from './game'
import { expect, expectAccessible, test } from './harness'
import { button, link, rowOf } from './page'

test('content shows provenance and follows references, in the dark and on a phone', async ({ page, server }) => {
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.setViewportSize({ width: 375, height: 700 })
  await server.open(page, '/settings/tidewrack/releases/packages')
  await expect(page.getByRole('img', { name: /dependencies/ })).toContainText('tidewrack.storms')
  await button(page, 'Menu').click()
  await link(page, 'Content').click()
  await page.getByLabel('Kind', { exact: true }).selectOption('wrecks')
  await page.getByLabel('Search keys and text').fill('ferry')
  await expect(page.getByRole('heading', { name: '1 definition', exact: true })).toBeVisible()
  await link(page, 'marigold').click()
  const belowDepth = page.getByRole('row', { name: /^\/depth/ }).locator('+ tr')
  await expect(belowDepth).toContainText('tidewrack.storms · patches/marigold.json')
  await expectAccessible(page)
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375)
  await link(page, 'The Customs House').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('The Customs House')
})

test('a name holding <script> is shown as text, among 10,000 definitions', async ({ page, server }) => {
  const name = '<script>alert(1)</script><b>bold</b>'
  const spells = Object.fromEntries(Array.from({ length: 9999 }, (_, index) => [`spell-${index}`, { name: `Spell ${index}` }]))
  await publish(server, game('tomes', { ...spells, trick: { name } }), 'live', name)
  await server.open(page, '/settings/tomes/content')
  await expect(page.getByRole('heading', { name: '10,000 definitions' })).toBeVisible()
  await expect(page.getByRole('row')).toHaveCount(51)
  await button(page, 'Next').click()
  await expect(page.getByText('Page 2 ·')).toBeVisible()
  await page.getByLabel('Search keys and text').fill('trick')
  await link(page, 'trick').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name)
  await link(page, 'Releases').click()
  await expect(page.getByRole('table')).toContainText(name)
})

test('the page of a list survives Back, a reload and sharing, and a search leaves it', async ({ page, context, server }) => {
  await publish(server, game('scrolls', Object.fromEntries(Array.from({ length: 160 }, (_, index) => [`s${100 + index}`, {}]))))
  const firstKey = (of = page) => of.getByRole('table').getByRole('link').first()
  await server.open(page, '/settings/scrolls/content')
  for (const key of ['s150', 's200']) {
    await button(page, 'Next').click()
    await expect(firstKey()).toHaveText(key)
  }
  const shared = page.url().slice(server.url.length)
  await link(page, 's210').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('s210')
  await page.goBack()
  await expect(firstKey()).toHaveText('s200')
  await page.reload()
  await button(page, 'Previous').click()
  await expect(firstKey()).toHaveText('s150')
  await page.getByLabel('Search keys and text').fill('s25')
  await expect(firstKey()).toHaveText('s250')

  const colleague = await context.newPage()
  await server.open(colleague, shared)
  await expect(firstKey(colleague)).toHaveText('s200')
  await button(colleague, 'First').click()
  await expect(firstKey(colleague)).toHaveText('s100')
  await colleague.goto(`${server.url}/settings/scrolls/content?page=2.cut`)
  await button(colleague, 'First page').click()
  await expect(firstKey(colleague)).toHaveText('s100')
})

test('an image is shown beside its definition in the list, and on the definition’s page', async ({ page, server }) => {
  await server.open(page, '/settings/tidewrack/content?kind=items')
  const thumbnail = rowOf(page, 'Tarred rope').locator('img')
  await thumbnail.scrollIntoViewIfNeeded()
  await expect.poll(() => thumbnail.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0)

  await link(page, 'rope').click()
  const picture = page.getByRole('img', { name: 'art/rope.svg' })
  await picture.scrollIntoViewIfNeeded()
  await expect.poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0)
  await expectAccessible(page)
})
