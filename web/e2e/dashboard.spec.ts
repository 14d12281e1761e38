import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Page } from '@playwright/test'
import { game, publish, writeFolder } from './game'
import { expect, expectAccessible, test } from './harness'
import type { Server } from './server'

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true })

async function emberOn(server: Server, setting: string, channel = 'live') {
  const answer = await server.call<{ setting: { revision: { definition: { body: object } } } }>(
    'query ($setting: String!, $channel: String) { setting(key: $setting, channel: $channel) { revision { definition(kind: "spells", key: "ember") { body } } } }',
    { setting, channel },
  )
  return answer.setting.revision.definition.body
}

test('the printed demo link signs in, forgets its key, and loads under 250 KB', async ({ page, server }) => {
  await expect.poll(() => server.greeting).toContain('#key=')
  const response = await page.goto(/Dashboard\s+(\S+)/.exec(server.greeting)?.[1] ?? '')
  expect(response?.headers()['content-security-policy']).toContain("script-src 'self';")
  await expect(link(page, 'Tidewrack')).toBeVisible()
  expect(page.url()).toBe(`${server.url}/`)

  const loaded = await page.evaluate(() =>
    (performance.getEntries() as PerformanceResourceTiming[]).filter((entry) => entry.encodedBodySize).map(({ name, encodedBodySize }) => ({ name, encodedBodySize })),
  )
  const bytes = loaded.reduce((sum, entry) => sum + entry.encodedBodySize, 0)
  expect(bytes).toBeGreaterThan(50_000)
  expect(bytes).toBeLessThan(250_000)
  expect(loaded.filter(({ name }) => !name.startsWith(server.url))).toEqual([])
  await expectAccessible(page)
})

test('a reader signs in, is offered no way to edit, and is signed out when the key is revoked', async ({ page, server, expectedErrors }) => {
  expectedErrors.push(/status of 401/)
  const key = await server.createKey('READER')
  await page.goto(`${server.url}/settings/tidewrack/releases`)
  await page.getByLabel('Key').fill('not a key')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('does not know that key')
  await expectAccessible(page)
  await page.getByLabel('Key').fill(key)
  await page.keyboard.press('Enter')

  await expect(page.getByRole('table', { name: 'Release history' })).toContainText('The example game')
  await expect(page.getByRole('main').getByRole('button')).toHaveCount(0)
  await expect(page.getByRole('link', { name: /^(Publish|Keys|Webhooks|Audit log|Players)$/ })).toHaveCount(0)
  await page.goto(`${server.url}/publish`)
  await expect(page.getByText('Your key does not allow this')).toBeVisible()

  const { viewer } = await server.call<{ viewer: { apiKey: { prefix: string } } }>('{ viewer { apiKey { prefix } } }', {}, key)
  await server.call('mutation ($prefix: String!) { apiKeyRevoke(input: {prefix: $prefix}) { userErrors { code } } }', viewer.apiKey)
  // The closing websocket may have signed the reader out already, and taken the link with it.
  await link(page, 'Content').evaluateAll((links: HTMLElement[]) => links[0]?.click())
  await expect(page.getByRole('alert')).toContainText('may have been revoked')
})

test('publish a folder, compare, and roll back', async ({ page, server }, info) => {
  await publish(server, game('wands', { ember: { name: 'Ember', cost: 1 } }))
  const choose = (spells: object | string) =>
    page.locator('input[type=file]').setInputFiles(writeFolder(info.outputPath('wands'), { ...game('wands', spells), 'private-notes.json': '{}' }))
  await server.open(page, '/publish')

  await choose('{\n  "ember": {\n    "name": "Ember",\n    "cost": two\n  }\n}')
  await expect(page.getByRole('alert')).toContainText('1 error')
  await expect(page.locator('.source')).toContainText(/3\s+"name": "Ember",4\s+"cost": two.*JSON_INVALID at 4:13/)
  await expect(page.getByText('wands: 3 files')).toBeVisible()
  await expect(button(page, 'Publish to live')).toBeDisabled()
  await expectAccessible(page)

  await choose('{"ember": {"name": "Ember", "cost": 9007199254740993}}')
  await expect(page.getByRole('insertion')).toHaveText('After: 9007199254740993')
  await choose({ ember: { name: 'Ember', cost: 2 } })
  await expect(page.getByRole('insertion')).toHaveText('After: 2')
  await page.getByLabel('Note').fill('Dearer embers')
  await button(page, 'Publish to live').click()
  await expect(page.getByRole('row', { name: /Dearer embers/ })).toContainText('current')
  expect(await emberOn(server, 'wands')).toMatchObject({ cost: 2 })

  await link(page, 'Changes').click()
  await page.reload()
  await expect(page.locator('.diff-field')).toHaveText('/costbase · spells.jsonBefore: 1After: 2')
  await page.goBack()

  await button(page, 'Roll back…').click()
  await expect(page.getByRole('dialog').locator('.diff-field')).toContainText('Before: 2After: 1')
  await expectAccessible(page)
  await button(page, 'Roll back').click()
  await expect(page.getByRole('row', { name: /rollback/ })).toContainText('current')
  expect(await emberOn(server, 'wands')).toMatchObject({ cost: 1 })
})

test('a dropped folder is read', async ({ page, server, context }, info) => {
  await server.open(page, '/publish')
  const { x = 0, y = 0 } = (await page.getByText('Drop a folder here').boundingBox()) ?? {}
  const data = { items: [], files: [writeFolder(info.outputPath('dropped'), game('dropped', { ember: {} }))], dragOperationsMask: 1 }
  const devtools = await context.newCDPSession(page)
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) await devtools.send('Input.dispatchDragEvent', { type, x, y, data })
  await expect(page.getByText('1 added')).toBeVisible()
})

test('a promotion is refused if the channel moves while its diff is shown; a schedule can be cancelled', async ({ page, server }) => {
  await publish(server, game('staves', { ember: { cost: 1 } }))
  await publish(server, game('staves', { ember: { cost: 5 } }), 'staging')
  await server.open(page, '/settings/staves/releases?channel=staging')
  const staging = page.getByRole('region', { name: 'Channel staging' })

  await staging.getByRole('button', { name: 'Schedule…' }).click()
  await page.getByLabel('At (your local time)').fill('2999-01-31T18:00')
  await button(page, 'Schedule').click()
  const plans = page.getByRole('table', { name: 'Scheduled releases' })
  await expect(plans).toContainText('31 Jan 2999, 18:00')
  await plans.getByRole('button', { name: 'Cancel' }).click()
  await expect(plans).toBeHidden()

  await staging.getByRole('button', { name: 'Promote…' }).click()
  await expect(page.getByRole('deletion')).toHaveText('Before: 1')
  await publish(server, game('staves', { ember: { cost: 3 } }))
  await button(page, 'Promote').click()
  await expect(page.getByRole('alert')).toBeVisible()
  await expect(page.getByRole('deletion')).toHaveText('Before: 3')
  expect(await emberOn(server, 'staves')).toEqual({ cost: 3 })
  await button(page, 'Promote').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(await emberOn(server, 'staves')).toEqual({ cost: 5 })
})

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
  await expect(page.getByRole('row', { name: /^\/depth/ })).toContainText('tidewrack.storms · patches/marigold.json')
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

test('keys and webhooks are managed, and audited', async ({ page, server }) => {
  const endpoint = createServer((_, response) => response.end()).listen(0, '127.0.0.1').unref()
  await once(endpoint, 'listening')
  await server.open(page, '/keys')
  await button(page, 'New key').click()
  await page.getByLabel('Name').fill('Night shift')
  await page.getByLabel('Role').selectOption('OPERATOR')
  await button(page, 'Create key').click()
  const secret = await page.locator('.secret').innerText()
  expect(await server.call('{ viewer { apiKey { role } } }', {}, secret)).toEqual({ viewer: { apiKey: { role: 'OPERATOR' } } })
  await page.keyboard.press('Escape')
  const row = page.getByRole('row', { name: /Night shift/ })
  await row.getByRole('button').click()
  await button(page, 'Revoke').click()
  await expect(row).toContainText('revoked')
  await expectAccessible(page)

  await link(page, 'Webhooks').click()
  await button(page, 'New webhook').click()
  await page.getByLabel('Key', { exact: true }).fill('backend')
  await page.getByLabel('URL').fill(`http://127.0.0.1:${(endpoint.address() as AddressInfo).port}/`)
  await button(page, 'Create webhook').click()
  await expect(page.locator('.secret')).toContainText('whsec_')
  await button(page, 'Done').click()
  await link(page, 'backend').click()
  await button(page, 'Send a test').click()
  await expect(page.getByRole('row', { name: /delivered/ })).toContainText('HTTP 200')
  await expectAccessible(page)
  await button(page, 'Delete…').click()
  await button(page, 'Delete').click()
  await expect(page.getByText('No webhooks on this channel')).toBeVisible()
  endpoint.close()

  await link(page, 'Audit log').click()
  await expect(page.getByRole('row', { name: /apiKeyRevoke/ }).first()).toContainText('Night shift')
  await expectAccessible(page)
})

test('the console runs its examples, completes and documents both schemas', async ({ page, server }) => {
  await server.open(page, '/console')
  const result = page.getByRole('region', { name: 'Result' })
  const examples = page.getByLabel('Examples')
  await expect(examples).toBeVisible()
  for (let index = 1; index < (await examples.getByRole('option').count()); index++) {
    await examples.selectOption({ index })
    await button(page, 'Run').click()
    await expect(result).toContainText('"data"')
    await expect(result).not.toContainText('"errors"')
  }
  await button(page, 'Stop').click()
  await expectAccessible(page)

  await page.getByLabel('Schema', { exact: true }).selectOption('tidewrack@live')
  await expect(examples).toContainText('List wrecks')
  await page.getByRole('textbox', { name: 'Query' }).press('ControlOrMeta+a')
  await page.keyboard.type('{ wreck(key: "marigold") { dep')
  await expect(page.locator('.cm-lintRange')).toBeVisible()
  await page.getByRole('listbox').getByRole('option', { name: /^depth/ }).click()
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(result).toContainText('"depth": 14')
  await page.getByLabel('Search the schema').fill('depth')
  await expect(page.locator('.docs')).toContainText('Metres below the surface')
})

test('a lost connection is shown, and recovers', async ({ page, server, expectedErrors }) => {
  expectedErrors.push(/ERR_CONNECTION_|ERR_EMPTY_RESPONSE|WebSocket connection/)
  await publish(server, game('orbs', { ember: { cost: 1 } }))
  const subscribed = page.waitForEvent('websocket').then((socket) => socket.waitForEvent('framereceived', ({ payload }) => payload.includes('released')))
  await server.open(page, '/settings/orbs/releases')
  await subscribed
  await expect(page.getByRole('table')).toBeVisible()
  await server.stop()
  await expect(page.getByText('Connection lost')).toBeVisible()
  await server.start()
  await publish(server, game('orbs', { ember: { cost: 2 } }), 'live', 'After the outage')
  await expect(page.getByText('After the outage')).toBeVisible()
  await expect(page.getByText('Connection lost')).toBeHidden()
})

test('a screen that was opened during an outage loads after it', async ({ page, server, expectedErrors }) => {
  expectedErrors.push(/ERR_CONNECTION_|ERR_EMPTY_RESPONSE|dynamically imported module/)
  await server.open(page, '/')
  await expect(link(page, 'Tidewrack')).toBeVisible()
  await server.stop()
  await link(page, 'Audit log').click()
  await expect(page.getByText('Connection lost')).toBeVisible()
  await server.start()
  await expect(page.getByRole('table', { name: 'Audit log' })).toBeVisible()
})
