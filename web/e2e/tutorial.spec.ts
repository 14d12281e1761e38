import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './harness'
import { button, link, submit, tab } from './page'
import { binary, Server } from './server'

// `go test ./docs` runs the tutorial's commands and operations. This test takes the steps that need a browser.
const tutorial = readFileSync(new URL('../../docs/tutorial.md', import.meta.url), 'utf8')

/** The text of the tutorial's first fence that opens with these words. */
function fence(opening: string): string {
  const text = tutorial.split('```' + opening + '\n')[1]?.split('```')[0]
  if (!text) throw new Error(`the tutorial has no fence "${opening}"`)
  return text
}

// The tutorial has the name of each control in bold, so a control that is renamed fails this test until the tutorial follows.
const controls = [...tutorial.matchAll(/\*\*(.+?)\*\*/g)].map((match) => match[1])
function next(name: string): string {
  expect(controls.shift()).toBe(name)
  return name
}

const server = new Server({ demo: false })
test.use({ permissions: ['clipboard-read', 'clipboard-write'] })
test.beforeAll(() => server.start())
test.afterAll(() => server.remove())

test('the tutorial’s steps in the browser work as it words them', async ({ page }, testInfo) => {
  const folder = testInfo.outputPath('my-game')
  const env = { LOREKEEP_URL: server.url, LOREKEEP_KEY: server.adminKey }
  const lorekeep = (command: string) => execFileSync(binary(), [command, folder], { env, stdio: 'pipe' })
  const open = (screen: string) => link(page.getByRole('navigation', { name: /^(Setting|Server)$/ }), screen).click()
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'items.csv'), fence('csv file=my-game/items.csv'))
  lorekeep('init')
  lorekeep('publish')

  await page.goto(server.url)
  await page.getByLabel(next('Key'), { exact: true }).fill(server.adminKey)
  await button(page, next('Sign in')).click()
  await open(next('Console'))
  const schema = page.getByLabel('Schema', { exact: true })
  await schema.selectOption({ label: next('Typed: default on live') })
  await expect(page.getByLabel('Examples')).toContainText('List items')
  await page.evaluate((text) => navigator.clipboard.writeText(text), fence('graphql at=/content/default/graphql'))
  await page.getByRole('textbox', { name: 'Query' }).press('ControlOrMeta+a')
  await page.keyboard.press('ControlOrMeta+v')
  await button(page, next('Run')).click()
  const result = page.getByRole('region', { name: 'Result' })
  await expect(async () => {
    expect(JSON.parse(await result.innerText())).toEqual(JSON.parse(fence('json answer')))
  }).toPass({ timeout: 20_000 })

  await open(next('Content'))
  await page
    .getByRole('navigation', { name: 'Kinds' })
    .getByRole('link', { name: next('items') })
    .click()
  await button(page, next('Edit')).click()
  await page.getByRole('dialog').getByLabel(next('Name')).fill('Stronger sword')
  await submit(page, next('Start'))
  await page.getByRole('gridcell', { name: '7', exact: true }).click()
  await page.keyboard.type('9\n')
  await tab(page, 'Draft', next('Review')).click()
  await expect(page.getByRole('table', { name: 'Changes' })).toContainText('sword')
  await button(page.getByRole('main'), next('Publish')).click()
  await submit(page, next('Publish'))
  lorekeep('pull')
  expect(readFileSync(join(folder, 'items.csv'), 'utf8')).toBe(fence('csv now=my-game/items.csv'))

  await open(next('Console'))
  await schema.selectOption({ label: next('Main API') })
  await open(next('Trades'))
  expect(controls).toEqual([])
})
