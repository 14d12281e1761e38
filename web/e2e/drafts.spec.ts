import { readFileSync } from 'node:fs'
import type { Page } from '@playwright/test'
import { game, publish } from './game'
import { expect, expectAccessible, test } from './harness'
import { button, link, rowOf, submit, tab } from './page'
import type { Server } from './server'

const spells = { ember: { name: 'Ember', cost: 1 }, frost: { name: 'Frost', cost: 10 }, gale: { name: 'Gale', cost: 25 } }

/** Publishes a game and starts a draft on it. Returns the draft's id and address. */
async function startDraft(server: Server, setting: string, definitions: object = spells) {
  await publish(server, game(setting, definitions))
  const { draftCreate } = await server.call<{ draftCreate: { draft: { id: string } } }>(
    'mutation ($setting: String!) { draftCreate(input: {setting: $setting, key: "Balance"}) { draft { id } } }',
    { setting },
  )
  return { id: draftCreate.draft.id, path: `/settings/${setting}/drafts/${encodeURIComponent(draftCreate.draft.id)}` }
}

async function storedRows(server: Server, id: string) {
  const { draft } = await server.call<{ draft: { table: { rows: Record<string, Record<string, unknown>> } } }>(
    'query ($id: ID!) { draft(id: $id) { table(kind: "spells") { rows } } }',
    { id },
  )
  return draft.table.rows
}

const [nameColumn, costColumn] = [1, 2]
const cell = (page: Page, key: string, column: number) =>
  page
    .getByRole('row')
    .filter({ has: link(page, key) })
    .getByRole('gridcell')
    .nth(column)
const saving = (page: Page) => page.getByRole('status', { name: 'Saving' })

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key)
}

async function type(page: Page, key: string, column: number, text: string) {
  await cell(page, key, column).click()
  await page.keyboard.type(text)
}

test('by keyboard alone, a draft is started, edited like a spreadsheet, and published', async ({ page, server }) => {
  async function tabTo(name: string) {
    const target = button(page, name).or(link(page, name))
    await expect(target).toBeEnabled()
    while (!(await target.evaluate((element) => element === document.activeElement))) await press(page, 'Shift+Tab')
  }
  await publish(server, game('keys', spells))
  await server.open(page, '/settings/keys/drafts')
  await tabTo('New draft')
  await press(page, 'Enter')
  await page.keyboard.type('Balance\n')
  await expect(cell(page, 'gale', costColumn)).toHaveText('25')

  await tabTo('Add')
  await press(page, 'Tab', 'ArrowDown', 'ArrowRight')
  await page.keyboard.type('=<b>Hot</b>')
  await press(page, 'Tab', '4', 'Enter')
  await expect(cell(page, 'frost', costColumn)).toBeFocused()
  await press(page, 'ArrowUp', 'Control+Shift+ArrowDown', 'Control+d')
  await expect(cell(page, 'gale', costColumn)).toHaveText('4')
  await press(page, 'Control+z')
  await expect(cell(page, 'gale', costColumn)).toHaveText('25')
  await press(page, 'Escape', 'Tab', 'Tab', 'Enter')
  await page.keyboard.type('10\n')
  await expect(page.locator('.cell-number')).toHaveText(['4', '11', '28'])
  await expect(cell(page, 'frost', costColumn)).toHaveClass(/cell-changed/)
  await expect(cell(page, 'frost', nameColumn)).not.toHaveClass(/cell-changed/)
  await expectAccessible(page)

  await tabTo('Review')
  await press(page, 'Enter')
  await expect(page.getByRole('table', { name: 'Changes' }).getByRole('row')).toHaveCount(5)
  await expectAccessible(page)
  await expect(button(page.getByRole('main'), 'Publish')).toBeEnabled()
  await press(page, 'Tab', 'Tab', 'Enter')
  await page.keyboard.type('Dearer\n')
  await expect(saving(page)).toHaveText('Published')
  expect(await server.call('{ setting(key: "keys") { revision { definitions(kind: "spells") { nodes { body } } } } }')).toMatchObject({
    setting: {
      revision: { definitions: { nodes: [{ body: { name: '=<b>Hot</b>', cost: 4 } }, { body: { cost: 11 } }, { body: { cost: 28 } }] } },
    },
  })
})

test('two people see each other’s changes, and the second to change a value decides', async ({ page, context, server }) => {
  const { id, path } = await startDraft(server, 'pair')
  const other = await context.newPage()
  await server.open(page, path)
  await server.open(other, path, await server.createKey('EDITOR'))
  await type(page, 'ember', costColumn, '2')
  await type(page, 'frost', costColumn, '30')
  await expect(cell(other, 'ember', costColumn)).toHaveText('2')
  await type(other, 'frost', costColumn, '20\n')
  await type(other, 'gale', nameColumn, 'Storm\n')
  await expect(cell(page, 'gale', nameColumn)).toHaveText('Storm')

  await press(page, 'Enter')
  await expect(page.getByRole('alert')).toContainText(/Test.* has changed it to 20/)
  expect((await storedRows(server, id)).frost?.cost).toBe(20)
  await button(page, 'Use mine').click()
  await expect(cell(other, 'frost', costColumn)).toHaveText('30')

  await tab(other, 'Draft', 'Review').click()
  await expect(other.getByText('Publishing needs an author’s key')).toBeVisible()
  await button(other, 'Discard').click()
  await submit(other, 'Discard')
  await expect(page.getByText('No such draft')).toBeVisible()
})

test('changes and unfinished typing survive a lost connection and a reload', async ({ page, server, expectedErrors }) => {
  expectedErrors.push(/ERR_FAILED/)
  page.on('dialog', (dialog) => dialog.accept())
  const { id, path } = await startDraft(server, 'outage')
  await server.open(page, path)
  let lost = true
  await page.route('**/graphql', async (route) => {
    if (!lost || !route.request().postData()?.includes('mutation EditDraft')) return route.fallback()
    // The first change arrives and only its answer is lost, so sending it again must add nothing.
    await route.fetch()
    await route.abort()
  })
  await type(page, 'ember', costColumn, '2\n3\n4')
  await expect(saving(page)).toHaveText('2 changes not saved yet')
  await page.reload()
  await expect(page.locator('.cell-number')).toHaveText(['2', '3', '4'])
  lost = false
  await expect(saving(page)).toHaveText('Saved')
  await expect(page.getByText('3 changes on live')).toBeVisible()
  expect(Object.values(await storedRows(server, id)).map(({ cost }) => cost)).toEqual([2, 3, 4])
})

test('1,000 pasted cells are one request, and a long table is sorted and filtered', async ({ page, context, server }) => {
  const numbers = Array.from({ length: 500 }, (_, index) => 100 + index)
  const { id, path } = await startDraft(server, 'many', Object.fromEntries(numbers.map((n) => [`s${n}`, { name: 'Spell', cost: 0 }])))
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await server.open(page, path)
  let requests = 0
  page.on('request', (request) => (requests += Number(request.postData()?.includes('mutation EditDraft') ?? 0)))
  await cell(page, 's100', nameColumn).click()
  await page.evaluate((text) => navigator.clipboard.writeText(text), numbers.map((n) => `Spell ${n}\t${n}\r\n`).join(''))
  await press(page, 'Control+v')
  await expect(page.getByText('1,000 changes on live')).toBeVisible()
  expect(requests).toBe(1)
  expect((await storedRows(server, id)).s599).toEqual({ name: 'Spell 599', cost: 599 })
  expect(await page.getByRole('row').count()).toBeLessThan(50)

  await page.getByLabel('Filter').fill('cost>597')
  await page.getByRole('columnheader', { name: 'cost' }).click({ clickCount: 2 })
  await expect(page.locator('.cell-number')).toHaveText(['599', '598'])
  await button(page, 'Columns').click()
  await page.getByRole('checkbox', { name: 'name' }).uncheck()
  await submit(page, 'Done')
  await cell(page, 's599', 1).click()
  await press(page, 'Control+a', 'Control+c')
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('s599\t599\ns598\t598')
})

test('a form marks a wrong value, which cannot be published, and adds and deletes definitions', async ({ page, server }) => {
  await server.open(page, '/settings/tidewrack/content/definition?kind=wrecks&key=marigold')
  await button(page, 'Edit').click()
  await page.getByRole('dialog').getByLabel('Name').fill('Deeper')
  await submit(page, 'Start')
  await page.getByLabel('danger').selectOption('deadly')
  await page.getByLabel('leadsTo').focus()
  await expect(page.locator('datalist option[value=bell_tower]')).toBeAttached()
  await page.getByLabel('depth').fill('deep')
  await press(page, 'Enter')
  await expect(page.getByLabel('depth')).toHaveAccessibleDescription(/integer/)
  await expectAccessible(page)
  await tab(page, 'Draft', 'Review').click()
  await expect(page.getByRole('alert')).toContainText('integer')
  await expect(button(page.getByRole('main'), 'Publish')).toBeDisabled()

  await link(page, 'wrecks / marigold / depth').click()
  await button(page, 'Show JSON').click()
  const json = page.getByLabel('The definition as JSON')
  await json.fill((await json.inputValue()).replace('"deep"', '12'))
  await page.reload()
  await button(page, 'Apply').click()
  await expect(page.getByText('Has errors')).toBeHidden()
  await button(page, 'Duplicate').click()
  await submit(page, 'Duplicate')
  await expect(page.getByRole('heading', { name: 'wrecks / marigold_copy' })).toBeVisible()
  await expect(page.getByLabel('depth')).toHaveValue('12')

  await link(page, 'wrecks').click()
  await link(page, 'bell_tower').click()
  await button(page, 'Delete').click()
  await expect(page.getByRole('dialog')).toContainText('wrecks / customs_house / leadsTo')
  await submit(page, 'Delete')
  await expect(rowOf(page, 'The Customs House').locator('.cell-invalid').last()).toHaveText('bell_tower')
  await expect(link(page, 'bell_tower')).toBeHidden()
})

test('a downloaded table comes back as changes, and a conflict with the channel is settled in the review', async ({ page, server }) => {
  const { path } = await startDraft(server, 'trip')
  async function download(label: string) {
    const [file] = await Promise.all([page.waitForEvent('download'), button(page, label).click()])
    return readFileSync(await file.path())
  }
  await server.open(page, path)
  await button(page, 'Spreadsheet').click()
  const csv = (await download('Download CSV')).toString().replace('Frost,10', 'Frost,12').replace('Gale,25', 'Gale,26')
  await page.getByLabel('The edited file').setInputFiles({ name: 'spells.csv', mimeType: 'text/csv', buffer: Buffer.from(csv) })
  await submit(page, 'Add 2 changes')
  await expect(page.locator('.cell-number')).toHaveText(['1', '12', '26'])

  await publish(server, game('trip', { ...spells, frost: { name: 'Frost', cost: 99 } }))
  await tab(page, 'Draft', 'Review').click()
  await expect(page.getByRole('table', { name: 'Conflicts' })).toContainText('99')
  await expect(button(page.getByRole('main'), 'Publish')).toBeDisabled()
  await page.setViewportSize({ width: 360, height: 1600 })
  await expect(button(page, 'Keep the channel’s')).toBeInViewport({ ratio: 1 })
  await button(page, 'Keep the channel’s').click()
  await button(page.getByRole('main'), 'Publish').click()
  await submit(page, 'Publish')
  expect(await server.call('{ setting(key: "trip") { revision { definitions(kind: "spells") { nodes { body } } } } }')).toMatchObject({
    setting: { revision: { definitions: { nodes: [{ body: { cost: 1 } }, { body: { cost: 99 } }, { body: { cost: 26 } }] } } },
  })
  expect((await download('Download the sources of live')).includes('spells.json')).toBe(true)
})

test('an uploaded asset is suggested to the fields that name one', async ({ page, server }) => {
  await server.open(page, '/settings/tidewrack/drafts')
  await button(page, 'New draft').click()
  await page.getByRole('dialog').getByLabel('Name').fill('Art')
  await submit(page, 'Start')
  await page.getByLabel('Kind').selectOption('package-assets')
  await button(page, 'Upload').click()
  const buffer = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>')
  await page.locator('input[type=file]').setInputFiles({ name: 'anchor.svg', mimeType: 'image/svg+xml', buffer })
  await expect(page.getByLabel('Path')).toHaveValue('base/art/anchor.svg')
  await submit(page, 'Upload')
  await expect(link(page, 'art/anchor.svg')).toBeVisible()

  await page.getByLabel('Kind').selectOption('items')
  await page.getByLabel('Filter').fill('tarred')
  await link(page, 'rope').click()
  await page.getByLabel('icon').focus()
  await expect(page.locator('datalist option[value="art/anchor.svg"]')).toBeAttached()
})
