import { AxeBuilder } from '@axe-core/playwright'
import { test as base, expect, type Page } from '@playwright/test'
import { Server } from './server'

export { expect }

interface Fixtures {
  /** A server that the tests of one file share. */
  server: Server
  /** Console errors that the test causes on purpose. Any other fails it. */
  expectedErrors: RegExp[]
}

export const test = base.extend<Fixtures, { servers: Map<string, Server> }>({
  servers: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const servers = new Map<string, Server>()
      await use(servers)
      await Promise.all([...servers.values()].map((server) => server.remove()))
    },
    { scope: 'worker' },
  ],
  server: async ({ servers }, use, { file }) => {
    const server = servers.get(file) ?? new Server()
    servers.set(file, server)
    if (!server.url) await server.start()
    await use(server)
  },
  expectedErrors: [
    async ({ context }, use) => {
      const expected: RegExp[] = []
      const errors: string[] = []
      context.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
      context.on('weberror', (error) => errors.push(String(error.error().stack)))
      await use(expected)
      expect(errors.filter((error) => !expected.some((pattern) => pattern.test(error)))).toEqual([])
    },
    { auto: true },
  ],
})

/** Fails on any serious or critical violation that axe finds, once the page has loaded. */
export async function expectAccessible(page: Page) {
  await expect(page.locator('.loading')).toHaveCount(0)
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'], preload: false })
    .analyze()
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`))).toEqual([])
}
