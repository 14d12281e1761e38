import { game, publish } from './game'
import { expect, expectAccessible, test } from './harness'
import { button, link, submit } from './page'

test('the printed demo link signs in, forgets its key, and loads under 250 KB', async ({ page, server }) => {
  await expect.poll(() => server.greeting).toContain('#key=')
  const response = await page.goto(/Dashboard\s+(\S+)/.exec(server.greeting)?.[1] ?? '')
  expect(response?.headers()['content-security-policy']).toContain("script-src 'self';")
  await expect(link(page, 'Tidewrack')).toBeVisible()
  expect(page.url()).toBe(`${server.url}/`)

  const loaded = await page.evaluate(() =>
    (performance.getEntries() as PerformanceResourceTiming[])
      .filter((entry) => entry.encodedBodySize)
      .map(({ name, encodedBodySize }) => ({ name, encodedBodySize })),
  )
  const bytes = loaded.reduce((sum, entry) => sum + entry.encodedBodySize, 0)
  expect(bytes).toBeGreaterThan(50_000)
  expect(bytes).toBeLessThan(250_000)
  expect(loaded.filter(({ name }) => !name.startsWith(server.url))).toEqual([])
  await expectAccessible(page)
})

test('a reader signs in, is offered no way to edit, and is signed out when the key is revoked', async ({
  page,
  server,
  expectedErrors,
}) => {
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

test('keys are managed, player tokens are ended, and both are audited', async ({ page, server }) => {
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
  await submit(page, 'Revoke')
  await expect(row).toContainText('Revoked')
  await expectAccessible(page)

  const { playerTokenCreate } = await server.call<{ playerTokenCreate: { token: string } }>(
    'mutation { playerTokenCreate(input: {setting: "tidewrack", player: "diver"}) { token } }',
  )
  const asPlayer = () => server.call('{ viewer { __typename } }', {}, playerTokenCreate.token)
  await asPlayer()
  await button(page, 'Rotate the secret').click()
  await submit(page, 'Rotate')
  await expect
    .poll(() =>
      asPlayer().then(
        () => 'accepted',
        () => 'refused',
      ),
    )
    .toBe('refused')

  await link(page, 'Audit log').click()
  await expect(page.getByRole('row', { name: /API key revoke/ }).first()).toContainText('Night shift')
  await expectAccessible(page)
})

test('signing out reaches every tab, even one that shows something else, and a key that fails ends only its own', async ({
  page,
  context,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/)
  const [other, away] = [await context.newPage(), await context.newPage()]
  const signInForm = { name: 'Sign in to Lorekeep' }
  await page.goto(server.url)
  await page.getByLabel('Key').fill(server.adminKey)
  await page.getByLabel('Stay signed in').check()
  await button(page, 'Sign in').click()
  await expect(link(page, 'Keys')).toBeVisible()
  await server.open(other, '/', 'unknown')
  await expect(other.getByRole('heading', signInForm)).toBeVisible()
  await away.goto(server.url)
  await expect(link(away, 'Keys')).toBeVisible()

  for (const tab of [other, away]) {
    await server.open(tab, '/library', await server.createKey('READER'))
    await expect(button(tab, 'Sign out')).toBeVisible()
  }
  await away.goto('about:blank')
  await button(page, 'Sign out').click()
  await expect(other.getByRole('heading', signInForm)).toBeVisible()
  await away.goBack()
  await expect(away.getByRole('heading', signInForm)).toBeVisible()
})

test('a key’s limits are picked and audited, and the key starts within them', async ({ page, server }) => {
  await publish(server, game('zenith', {}))
  await publish(server, game('zenith', {}), 'staging')
  await server.open(page, '/keys')
  await button(page, 'New key').click()
  await page.getByLabel('Name').fill('Zenith words')
  await page.getByLabel('Role').selectOption('TRANSLATOR')
  for (const label of ['Only some settings', 'zenith', 'Only some channels', 'staging', 'Only some languages']) {
    await page.getByRole('checkbox', { name: label }).check()
  }
  await page.getByLabel('Other settings').fill('sequel')
  await page.getByLabel('The languages').fill('de, pt-BR')
  await expectAccessible(page)
  await button(page, 'Create key').click()
  const secret = await page.locator('.secret').innerText()
  await page.keyboard.press('Escape')
  await link(page, 'Audit log').click()
  await expect(page.getByRole('row', { name: /Zenith words/ })).toContainText(
    'limited to settings: zenith, sequel; channels: staging; languages: de, pt-BR',
  )

  await server.open(page, '/settings/tidewrack/drafts', secret)
  await expect(page.getByText('Your key is limited to other settings')).toBeVisible()
  await link(page.getByRole('main'), 'All settings').click()
  await expect(page.getByRole('main').getByRole('heading', { level: 2 })).toHaveText(['zenith'])
  await expect(page.getByRole('combobox', { name: 'Setting' }).getByRole('option')).toHaveText(['zenith'])
  await link(page, 'Drafts').click()
  await expect(page).toHaveURL(/zenith\/drafts\?channel=staging/)
  await expect(button(page, 'New draft')).toBeVisible()
})
