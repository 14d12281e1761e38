import { readFileSync } from 'node:fs'
import type { Page } from '@playwright/test'
import { expect, expectAccessible, test } from './harness'
import { button, rowOf, submit } from './page'

const ferry = JSON.parse(readFileSync(new URL('../../examples/ferry/ruleset.json', import.meta.url), 'utf8')) as object

const file = (name: string, text: string) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })
const field = (page: Page, source: string) => page.getByRole('textbox', { name: `Translation of ${source}`, exact: true })
const saving = (page: Page) => page.getByRole('status', { name: 'Saving' })

async function translate(page: Page, source: string, text: string) {
  await field(page, source).fill(text)
  await page.keyboard.press('Enter')
}

async function downloadPo(page: Page): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download PO').click()])
  return readFileSync(await download.path(), 'utf8')
}

async function choosePo(page: Page, text: string) {
  await page.getByRole('dialog').getByLabel('PO file').setInputFiles(file('work.po', text))
}

test('one place gets its own translation, in a language that inherits the others', async ({ page, server }) => {
  await server.open(page, '/settings/tidewrack/translations', await server.createKey('TRANSLATOR'))
  await button(page, 'Edit').click()
  await page.getByLabel('Name').fill('Angolan')
  await submit(page, 'Start')
  await button(page, 'Start a language').click()
  await page.getByLabel('Language tag').fill('pt_ao')
  await submit(page, 'Show its texts')
  await page.getByLabel('Show', { exact: true }).selectOption('all')

  const row = page
    .getByRole('table', { name: 'Texts' })
    .getByRole('row')
    .filter({ has: page.locator('details') })
    .first()
  const [shared, own] = [row.getByRole('textbox').first(), row.getByRole('textbox').nth(1)]
  await expect(shared).toHaveAccessibleDescription(/Taken from Portuguese/)
  await row.locator('summary').click()
  await row
    .getByRole('button', { name: /Translate only here/ })
    .first()
    .click()
  await expect(own).toBeFocused()
  await own.fill('Só aqui')
  await shared.fill('Em todo o lado')
  await page.keyboard.press('Enter')
  await expect(page.getByText('2 changes on live')).toBeVisible()
  await page.reload()
  await expect(shared).toHaveValue('Em todo o lado')
  await expect(own).toHaveValue('Só aqui')
})

test('two translators work on one draft', async ({ page, context, server, expectedErrors }) => {
  const { draftCreate } = await server.call<{ draftCreate: { draft: { id: string } } }>(
    'mutation { draftCreate(input: {setting: "tidewrack", key: "Finnish"}) { draft { id } } }',
  )
  const path = `/settings/tidewrack/drafts/${encodeURIComponent(draftCreate.draft.id)}/translations?locale=fi&search=tarred`
  const other = await context.newPage()
  await server.open(other, path, await server.createKey('TRANSLATOR'))
  await server.open(page, path, await server.createKey('TRANSLATOR'))

  await field(other, 'Tarred rope').fill('Tervaköysi')
  await field(page, 'Tarred rope').fill('Köysi {n}')
  await expect(field(page, 'Tarred rope')).toHaveAccessibleDescription(/invents \{n\}/)
  await translate(page, 'Tarred rope', '<b>Köysi</b>')
  await expect(rowOf(other, 'Finnish (fi)')).toBeVisible()
  await expect(field(page, 'Tarred rope')).toHaveValue('<b>Köysi</b>')
  await other.keyboard.press('Enter')
  await button(other, 'Use mine').press('Enter')
  await expect(field(page, 'Tarred rope')).toHaveValue('Tervaköysi')
  await other.close()
  await expectAccessible(page)

  const exported = await downloadPo(page)
  expectedErrors.push(/ERR_FAILED/)
  await page.route('**/graphql', (route) => (route.request().postData()?.includes('draftEdit') ? route.abort() : route.continue()))
  await translate(page, 'Tarred rope', 'Naru')
  await expect(saving(page)).toHaveText('1 change not saved yet')
  await page.unrouteAll()
  await expect(saving(page)).toHaveText('Saved')

  await button(page, 'Import a PO file').click()
  await choosePo(page, exported.replace('Tervaköysi', 'Touvi'))
  await expect(page.getByRole('dialog')).toContainText('has become "Naru"')
  await page.getByLabel('Where they clash').check()
  await submit(page, 'Import')
  await expect(field(page, 'Tarred rope')).toHaveValue('Touvi')
})

test('a library’s ruleset keeps its translators’ work', async ({ page, server, expectedErrors }) => {
  const ruleset = (more: object) => JSON.stringify({ ...ferry, catalogs: undefined, ...more })
  await server.call('mutation ($text: String) { rulesetImport(input: {file: {path: "r.json", text: $text}}) { isNew } }', {
    text: ruleset({}),
  })
  await server.open(page, '/library/rulesets/ferry/translations?locale=de', await server.createKey('AUTHOR'))
  const dialog = page.getByRole('dialog')

  await translate(page, 'Last Ferry', 'Letzte Fähre')
  await expect(page.getByRole('table', { name: 'Texts' }).getByRole('textbox').nth(1)).toBeFocused()
  await expect(rowOf(page, 'German (de)')).toBeVisible()
  const exported = await downloadPo(page)

  // What is typed during an outage survives a reload, and does not overwrite what somebody else has saved meanwhile.
  expectedErrors.push(/ERR_FAILED/)
  await page.route('**/graphql', (route) => (route.request().postData()?.includes('TranslationEdit') ? route.abort() : route.continue()))
  await translate(page, 'Last Ferry', 'Späte Fähre')
  await expect(saving(page)).toHaveText('1 change not saved yet')
  await server.call(`mutation {
    rulesetTranslationEdit(input: {ruleset: "ferry", locale: "de", changes: [{source: "Last Ferry", text: "Nachtfähre"}]}) { clashes { source } }
  }`)
  page.on('dialog', (asked) => void asked.accept())
  await page.reload()
  await page.unrouteAll()
  await expect(rowOf(page, 'Somebody has changed it')).toContainText('Späte FähreSomebody has changed it to “Nachtfähre”')
  await button(page, 'Use mine').click()
  await expect(saving(page)).toHaveText('Saved')

  await button(page, 'Import a PO file').click()
  await choosePo(page, exported.replace('Project-Id-Version: ferry', 'Project-Id-Version: bog'))
  await expect(dialog.getByRole('alert')).toContainText('exported from "bog"')
  await choosePo(page, exported.replace('Letzte Fähre', 'Das Boot').replace('"Language: de', '"Language: '))
  await expect(dialog.getByRole('alert')).toContainText('names no Language')
  await dialog.getByLabel('Language tag').fill('de')
  await page.keyboard.press('Enter')
  await expect(dialog.getByRole('table', { name: 'Clashes' })).toContainText('Last FerrySpäte FähreDas Boot')
  await expect(button(dialog, 'Import')).toBeDisabled()
  await dialog.getByLabel('Where they clash').check()
  await expect(dialog.getByRole('table', { name: 'Changes' })).toBeVisible()
  await expectAccessible(page)
  await submit(page, 'Import')

  await server.open(page, '/library')
  await button(page, 'Import a ruleset').click()
  await dialog.getByLabel('Ruleset', { exact: true }).setInputFiles(file('ruleset.json', ruleset({ version: 9, name: 'Last Ferry!' })))
  await button(dialog, 'Import').click()
  await expect(dialog).toContainText('version 9 no longer has "Last Ferry"')
  await server.open(page, '/library/rulesets/ferry/translations?list=stale')
  await button(page, 'Use it there').click()
  await expect(button(page, 'Use it there')).toBeHidden()
  await page.getByLabel('Show').selectOption('all')
  await expect(field(page, 'Last Ferry!')).toHaveValue('Das Boot')

  await button(page, 'Remove language').click()
  await submit(page, 'Remove')
  await expect(page.getByText('No translations yet')).toBeVisible()
})
