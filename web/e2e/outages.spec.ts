import { game, publish } from './game'
import { expect, test } from './harness'
import { link, rowOf } from './page'

/** What Chromium logs when the server is killed. The error depends on how far each request had come at that moment. */
const serverStopped = [
  /ERR_(CONNECTION_|SOCKET_NOT_CONNECTED|EMPTY_RESPONSE|CONTENT_LENGTH_MISMATCH|INCOMPLETE_CHUNKED_ENCODING)/,
  /WebSocket connection/,
]

test('a lost connection is shown, and recovers', async ({ page, server, expectedErrors }) => {
  expectedErrors.push(...serverStopped)
  await publish(server, game('orbs', { ember: { cost: 1 } }))
  const subscribed = page
    .waitForEvent('websocket')
    .then((socket) => socket.waitForEvent('framereceived', ({ payload }) => payload.includes('released')))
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
  expectedErrors.push(...serverStopped, /dynamically imported module/)
  await server.open(page, '/')
  await expect(link(page, 'Tidewrack')).toBeVisible()
  await server.stop()
  await link(page, 'Audit log').click()
  await expect(page.getByText('Connection lost')).toBeVisible()
  await server.start()
  await expect(page.getByRole('table', { name: 'Audit log' })).toBeVisible()
})

test('a screen says that the database is away, and loads by itself once it is back', async ({ page, server, expectedErrors }) => {
  expectedErrors.push(/status of 503/)
  const message = 'the database is unavailable; try again, with the same idempotency key if the request has one'
  let away = true
  // SQLite cannot be taken away from a running server, so its answer is imitated. The message must show despite the status 503.
  await page.route('**/graphql', (route) =>
    away && route.request().postData()?.includes('query PlayerList')
      ? route.fulfill({ status: 503, json: { errors: [{ message, extensions: { code: 'UNAVAILABLE' } }], data: null } })
      : route.fallback(),
  )
  await server.open(page, '/settings/tidewrack/players')
  await expect(page.getByRole('alert').locator('> *')).toHaveText([message, 'Trying again…'])
  away = false
  await expect(rowOf(page, 'diver')).toBeVisible()
  await expect(page.getByRole('alert')).toBeHidden()
})

test('a proxy that passes no websockets is noticed', async ({ page, server }) => {
  await page.routeWebSocket(/graphql/, (socket) => socket.close())
  await server.open(page, '/settings/tidewrack/shops/chandlery')
  await expect(rowOf(page, 'Tarred rope')).toContainText('100 / 100')
  await expect(page.getByText('Live updates are not arriving')).toBeVisible()
})
