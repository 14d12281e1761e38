import { readFileSync } from 'node:fs'
import { expect, expectAccessible, test } from './harness'
import { rowOf, tab } from './page'

const ferry = new URL('../../examples/ferry/', import.meta.url)

const file = (name: string, text: string) => ({ name, mimeType: 'application/json', buffer: Buffer.from(text) })

test('a layer marks its changes and disables its rival, in any language', async ({ page, server }) => {
  await server.open(page, '/settings/tidewrack/rulesets', await server.createKey('READER'))
  await page.getByRole('main').getByRole('link', { name: 'Tidewrack' }).click()
  await expect(page.getByText('0 changes')).toBeVisible()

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
  await expectAccessible(page)
})

test('a sheet is shown before and after its migration', async ({ page, server }) => {
  await server.open(page, '/settings/tidewrack/rulesets/tidewrack/migration')
  await expect(rowOf(page, 'build.fields.pearls = 7')).toContainText('Added')
  await page.getByLabel('Sheet', { exact: true }).fill('{"v": 1, "build": {"fields": {"haul": 3}}}')
  await expect(rowOf(page, 'build.fields.scrap = 3')).toContainText('Added')
  await page.getByRole('button', { name: 'Try them all' }).click()
  await expect(page.getByText('Read 0 sheets')).toBeVisible()
})

test('an imported ruleset is translated through a PO file', async ({ page, server }) => {
  const name = '<script>alert(1)</script>'
  const source = JSON.parse(readFileSync(new URL('ruleset.json', ferry), 'utf8')) as object
  await server.open(page, '/library', await server.createKey('AUTHOR'))
  await page.getByRole('button', { name: 'Import a ruleset' }).click()
  const dialog = page.getByRole('dialog')
  const submit = dialog.getByRole('button', { name: 'Import', exact: true })
  await dialog.getByLabel('Ruleset').setInputFiles(file('ruleset.json', '{\n"id": oops}'))
  await submit.click()
  await expect(dialog.getByRole('list', { name: 'Problems' })).toContainText('ruleset.json:2:')

  await dialog.getByLabel('Ruleset').setInputFiles(file('ruleset.json', JSON.stringify({ ...source, name, catalogs: undefined })))
  await dialog
    .getByLabel('Translations')
    .setInputFiles(file('de.json', JSON.stringify({ _meta: { locale: 'de' }, ruleset: { 'Long gone': 'Längst fort' } })))
  await submit.click()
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
  await submit.click()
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
