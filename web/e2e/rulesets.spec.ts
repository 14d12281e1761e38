import { readFileSync } from 'node:fs'
import { game, publish, writeFolder } from './game'
import { expect, expectAccessible, test } from './harness'
import { button, link, rowOf, submit, tab } from './page'
import type { Server } from './server'
import { layout, storeSheets } from './sheets'

const ferry = new URL('../../examples/ferry/', import.meta.url)

const file = (name: string, text: string) => ({ name, mimeType: 'application/json', buffer: Buffer.from(text) })

const ferryWith = (fields: object) => ({
  ...(JSON.parse(readFileSync(new URL('ruleset.json', ferry), 'utf8')) as object),
  catalogs: undefined,
  ...fields,
})

async function importRuleset(server: Server, ruleset: object) {
  const { rulesetImport } = await server.call<{ rulesetImport: { diagnostics: object[] } }>(
    'mutation ($text: String!) { rulesetImport(input: { file: { path: "ruleset.json", text: $text } }) { diagnostics { message } } }',
    { text: JSON.stringify(ruleset) },
  )
  expect(rulesetImport.diagnostics).toEqual([])
}

test('a layer marks its changes and disables its rival, in any language', async ({ page, server }) => {
  await server.open(page, '/settings/tidewrack/rulesets', await server.createKey('READER'))
  await page.getByRole('main').getByRole('link', { name: 'Tidewrack' }).click()
  await expect(page.getByRole('heading', { name: 'In all 0 changes' })).toBeVisible()

  await page.getByLabel('Storm season').check()
  await expect(page.getByLabel('Fair weather')).toBeDisabled()
  await expect(page.getByLabel('Fair weather')).toHaveAccessibleDescription(/Conflicts with Storm season/)
  const calling = rowOf(page, 'Calling').first().getByRole('cell')
  await expect(calling).toContainText(['Pearl diver', 'Changed'])
  await expect(calling.last()).not.toContainText('Pearl diver')
  await expect(rowOf(page, 'Bumboat')).toContainText('Removed')

  await page.getByLabel('Language').selectOption('ar')
  await page.reload()
  const changed = page.locator('[data-change] .compared').first()
  await expect(changed).toContainText(/\p{Script=Arabic}/u)
  await expect(changed).toHaveCSS('direction', 'rtl')
  await expect(page.getByRole('checkbox', { checked: true })).toHaveAccessibleName(/\p{Script=Arabic}/u)
  await page.setViewportSize({ width: 320, height: 800 })
  const heading = page.getByRole('columnheader', { name: 'With the chosen layers' }).first()
  await expect.poll(() => heading.evaluate((cell) => cell.scrollWidth - cell.clientWidth)).toBe(0)
  await expectAccessible(page)
})

test('every kind of change by a layer is counted and shown, and the choice outlasts the tab', async ({ page, server }) => {
  const table = (rolls: number, weight: number) => ({
    id: 'purse',
    label: 'Purse',
    rolls,
    entries: [{ filter: { category: 'fare' }, weight }],
  })
  const entry = (id: string, category: string) => ({ id, label: id, item: { category, cost: { amount: 1, unit: 'obol' } } })
  const items = {
    categories: ['fare', 'wine'].map((id) => ({ id, label: id })),
    currencies: [{ id: 'coin', label: 'Coin', units: [{ id: 'obol', label: 'obols', value: 1 }] }],
    lootTables: [table(1, 1)],
    market: { prices: [{ id: 'going', label: 'Going', times: 1, default: true }], places: [{ id: 'jetty', label: 'Jetty' }] },
  }
  const entries = [...Array.from({ length: 120 }, (_, index) => entry(`fare-${index}`, 'fare')), entry('retsina', 'wine')]
  const layers = [
    { id: 'rich', label: 'Rich', items: { lootTables: [table(3, 7)] } },
    { id: 'dry', label: 'Dry', items: { market: { unsold: [{ category: 'wine' }] } } },
  ]
  await importRuleset(
    server,
    ferryWith({ id: 'barge', items, layers, catalogs: [{ id: 'goods', label: 'Goods', holds: 'items', entries }] }),
  )
  await server.open(page, '/library/rulesets/barge')

  await page.getByLabel('Rich').check()
  await expect(page.getByRole('heading', { name: 'In all 1 change' })).toBeVisible()
  await expect(rowOf(page, 'Purse').getByRole('cell').last()).toContainText(/Rolls 3\s+1 × Any item with category fare · Weight 7/)
  await page.getByLabel('Rich').uncheck()
  await page.getByLabel('Dry').check()
  await page.getByLabel('Only changes').check()

  await tab(page, 'Ruleset', 'Migration').click()
  await expect(page.getByText('The chosen layers apply: Dry.')).toBeVisible()
  await tab(page, 'Ruleset', 'Layers').click()
  await expect(page.getByRole('heading', { name: 'In all 2 changes' })).toBeVisible()
  await expect(rowOf(page, 'Any item with category wine')).toContainText('Added')
  await expect(page.getByRole('table', { name: 'Goods' }).locator('tbody tr')).toHaveText([/retsina.*Not for sale/])
})

test('a new version is tried on the stored sheets before it is imported or made current', async ({ page, server }) => {
  const punt = (version: 1 | 2) => ferryWith({ id: 'punt', version, sheet: layout(version) })
  const dialog = page.getByRole('dialog')
  await importRuleset(server, punt(1))
  await storeSheets(server, 'tidewrack', 'punt')
  await server.open(page, '/library')

  await button(page, 'Import a ruleset').click()
  await dialog.getByLabel('Ruleset').setInputFiles(file('ruleset.json', JSON.stringify(punt(2))))
  await expect(dialog).toContainText('1 sheet would grow past the size limit')
  await dialog.getByText('rename field').click()
  await expect(rowOf(page, 'A sheet of ann')).toContainText('"two obols"Written to fare')
  await expectAccessible(page)
  expect(await server.call('{ ruleset(key: "punt") { version } }')).toEqual({ ruleset: { version: 1 } })
  await button(dialog, 'Import').click()
  await link(dialog, 'Open it').click()

  await tab(page, 'Ruleset', 'Versions').click()
  await button(page, 'Make current').click()
  await expect(dialog).toContainText('Version 1 of punt was tried on 2 stored sheets')
  await submit(page, 'Make current')
})

test('a release of new rules is tried on the sheets of the channel that it would reach', async ({ page, server }, info) => {
  const files = (version: 1 | 2) =>
    game('river', { ember: {} }, { rulesets: { raft: ferryWith({ id: 'raft', version, sheet: layout(version) }) } })
  const report = page.getByRole('region', { name: 'Dry run of raft' })
  const tried = 'Version 2 of raft was tried on 2 stored sheets: 2 in an older layout, 2 changed by a step.'
  await publish(server, files(1))
  await publish(server, files(2), 'staging')
  await storeSheets(server, 'river', 'raft')

  await server.open(page, '/settings/river/rulesets/raft/migration?channel=staging')
  await button(page, 'Try them all').click()
  await expect(report).toContainText(tried)
  await link(page, 'Releases').click()
  await button(page.getByRole('region', { name: 'Channel staging' }), 'Promote').click()
  await expect(report).toContainText(tried)
  await page.goto(`${server.url}/publish`)
  await page.locator('input[type=file]').setInputFiles(writeFolder(info.outputPath('river'), files(2)))
  await expect(report).toContainText(tried)

  const { draftCreate } = await server.call<{ draftCreate: { draft: { id: string } } }>(
    'mutation { draftCreate(input: { setting: "river", key: "fares" }) { draft { id } } }',
  )
  const changes = Object.entries({ '/version': 2, '/sheet': layout(2) }).map(([pointer, value]) => ({
    kind: 'rulesets',
    key: 'raft',
    pointer,
    value,
  }))
  await server.call('mutation ($input: DraftEditInput!) { draftEdit(input: $input) { __typename } }', {
    input: { draft: draftCreate.draft.id, changes },
  })
  await page.goto(`${server.url}/settings/river/drafts/${encodeURIComponent(draftCreate.draft.id)}/review`)
  await expect(report).toContainText(tried)
})

test('a sheet is shown before and after its migration', async ({ page, server }) => {
  await server.open(page, '/settings/tidewrack/rulesets/tidewrack/migration')
  await expect(rowOf(page, 'build.fields.pearls = 7')).toContainText('Added')
  await page.getByLabel('Sheet', { exact: true }).fill('{"v": 1, "build": {"fields": {"haul": 3}}}')
  await expect(rowOf(page, 'build.fields.scrap = 3')).toContainText('Added')
  await page.getByRole('button', { name: 'Try them all' }).click()
  await expect(page.getByText('was tried on 0 stored sheets')).toBeVisible()
})

test('an imported ruleset is translated through a PO file', async ({ page, server }) => {
  const name = '<script>alert(1)</script>'
  await server.open(page, '/library', await server.createKey('AUTHOR'))
  await page.getByRole('button', { name: 'Import a ruleset' }).click()
  const dialog = page.getByRole('dialog')
  const importIt = dialog.getByRole('button', { name: 'Import', exact: true })
  await dialog.getByLabel('Ruleset').setInputFiles(file('ruleset.json', '{\n"id": oops}'))
  await importIt.click()
  await expect(dialog.getByRole('list', { name: 'Problems' })).toContainText('ruleset.json:2:')

  await dialog.getByLabel('Ruleset').setInputFiles(file('ruleset.json', JSON.stringify(ferryWith({ name }))))
  await dialog
    .getByLabel('Translations')
    .setInputFiles(file('de.json', JSON.stringify({ _meta: { locale: 'de' }, ruleset: { 'Long gone': 'Längst fort' } })))
  await importIt.click()
  await dialog.getByRole('link', { name: 'Open it' }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name)

  await tab(page, 'Ruleset', 'Translations').click()
  await expect(rowOf(page, name).getByRole('textbox')).toHaveValue('')
  await page.getByLabel('Show').selectOption('stale')
  await expect(rowOf(page, 'Long gone')).toContainText('Längst fort')

  const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('button', { name: 'Download PO' }).click()])
  const po = readFileSync(await download.path(), 'utf8').replace(`msgid "${name}"\nmsgstr ""`, `msgid "${name}"\nmsgstr "Fähre"`)
  await page.getByRole('button', { name: 'Import a PO file' }).click()
  await dialog.getByLabel('PO file').setInputFiles(file('de.po', po))
  await expect(dialog).toContainText('1 translation would be added or corrected in German (de)')
  await importIt.click()
  await expect(page.getByText('1 translation imported')).toBeVisible()
})

test('a release’s coverage lists each language and its texts', async ({ page, server }) => {
  await server.open(page, '/settings/tidewrack/translations')
  await expect(rowOf(page, 'Arabic (ar)')).toContainText('%')
  await page.getByLabel('Show').selectOption('all')
  await expect(page.getByRole('table', { name: 'Texts' }).locator('[lang=ar]').first()).toHaveCSS('direction', 'rtl')
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Start a language' }).click()
  await page.getByLabel('Language tag').fill('fi')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('table', { name: 'Texts' }).getByRole('row').nth(1)).toContainText('Missing')
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('button', { name: 'Download PO' }).click()])
  expect(download.suggestedFilename()).toBe('tidewrack.fi.po')
  expect(readFileSync(await download.path(), 'utf8')).toContain('msgid "Tarred rope"')
})
