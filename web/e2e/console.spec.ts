import { expect, expectAccessible, test } from './harness'
import { button } from './page'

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
  await page
    .getByRole('listbox')
    .getByRole('option', { name: /^depth/ })
    .click()
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(result).toContainText('"depth": 14')
  await page.getByLabel('Search the schema').fill('depth')
  await expect(page.locator('.docs')).toContainText('Metres below the surface')
})

test('a link brings its own variables or none, and waits if its schema is unknown', async ({ page, server }) => {
  const open = (params: Record<string, string>) => server.open(page, `/console?${new URLSearchParams(params)}`)
  const query = page.getByRole('textbox', { name: 'Query' })
  await open({ query: '{ first }', variables: '{"player": "diver"}' })
  await expect(page.getByLabel('Variables')).toHaveValue('{"player": "diver"}')
  await open({ query: '{ second }' })
  await expect(query).toHaveText('{ second }')
  await expect(page.getByLabel('Variables')).toHaveValue('')

  await open({ schema: 'hidden@live', query: '{ third }' })
  await expect(page.getByText('Your key cannot use this schema')).toBeVisible()
  await expect(button(page, 'Run')).toBeHidden()
  await page.getByLabel('Schema', { exact: true }).selectOption('tidewrack@live')
  await expect(query).toHaveText('{ third }')
})
