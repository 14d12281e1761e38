import { serveEndpoint } from './endpoint'
import { expect, expectAccessible, test } from './harness'
import { button, link, rowOf, submit } from './page'

test('a webhook is made, mended after a failure, replayed and deleted', async ({ page, server }) => {
  const received: string[] = []
  const url = await serveEndpoint((path) => {
    received.push(path)
    return { status: path === '/gone' ? 410 : 200 }
  })
  await server.open(page, '/settings/tidewrack/webhooks')
  await button(page, 'New webhook').click()
  await page.getByLabel('Key', { exact: true }).fill('backend')
  await page.getByLabel('URL').fill(`${url}/gone`)
  await button(page, 'Create webhook').click()
  await expect(page.locator('.secret')).toContainText('whsec_')
  await button(page, 'Done').click()
  await link(page, 'backend').click()
  await button(page, 'Send a test').click()
  await expect(rowOf(page, 'Failed')).toContainText('410')
  await expect(button(page, 'Switch on')).toBeVisible()
  await expectAccessible(page)

  await button(page, 'Edit').click()
  await page.getByLabel('URL').fill(`${url}/moved`)
  await page.getByLabel('Release created').uncheck()
  await page.getByLabel('Transaction applied').check()
  await submit(page, 'Save')
  await expect(page.getByText('Trade settled, Trade reversed, Transaction applied', { exact: true })).toBeVisible()
  await button(page, 'Switch on').click()
  await button(page, 'Replay failures').click()
  await expect(rowOf(page, 'Delivered')).toContainText('HTTP 200')
  await button(page, 'Details').click()
  await submit(page, 'Send again')
  await expect.poll(() => received).toEqual(['/gone', '/moved', '/moved'])

  await button(page, 'Delete').click()
  await submit(page, 'Delete')
  await expect(page.getByText('No webhooks on this channel')).toBeVisible()
})

test('replaying failures sends a delivery that waits to be tried again', async ({ page, server }) => {
  let status = 500
  const url = await serveEndpoint(() => ({ status }))
  await server.call('mutation ($url: String!) { webhookCreate(input: {setting: "tidewrack", key: "flaky", url: $url}) { __typename } }', {
    url,
  })
  await server.open(page, '/settings/tidewrack/webhooks/flaky')
  await button(page, 'Send a test').click()
  // After the second failure the next attempt is minutes away, so only the replay can deliver it.
  await button(page, 'Details').click()
  await expect(page.getByRole('dialog')).toContainText(/answered 500.*answered 500/)
  await button(page, 'Cancel').click()
  status = 200
  await button(page, 'Replay failures').click()
  await expect(page.getByText('Sending 1 delivery again')).toBeVisible()
  await expect(rowOf(page, 'Delivered')).toContainText('HTTP 200')
})
