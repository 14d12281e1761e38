import { game, publish, writeFolder } from './game'
import { expect, expectAccessible, test } from './harness'
import { button, link, submit } from './page'
import type { Server } from './server'

/** Files that no manifest names, although their names look familiar. They must not be uploaded. */
const unpublished = { 'private-notes.json': '{}', 'drafts/spells.json': '{}', 'tools/settings/keys.json': '{}' }

async function emberOn(server: Server, setting: string, channel = 'live') {
  const answer = await server.call<{ setting: { revision: { definition: { body: object } } } }>(
    `query ($setting: String!, $channel: String) {
      setting(key: $setting, channel: $channel) { revision { definition(kind: "spells", key: "ember") { body } } }
    }`,
    { setting, channel },
  )
  return answer.setting.revision.definition.body
}

test('publish a folder, compare, and roll back', async ({ page, server }, info) => {
  await publish(server, game('wands', { ember: { name: 'Ember', cost: 1 } }))
  const choose = (spells: object | string) =>
    page.locator('input[type=file]').setInputFiles(writeFolder(info.outputPath('wands'), { ...game('wands', spells), ...unpublished }))
  const uploaded: string[] = []
  page.on('request', (request) => request.method() === 'PUT' && uploaded.push(request.url()))
  await server.open(page, '/publish')

  await choose('{\n  "ember": {\n    "name": "Ember",\n    "cost": two\n  }\n}')
  await expect(page.getByRole('alert')).toContainText('1 error')
  await expect(page.locator('.source')).toContainText(/3\s+"name": "Ember",4\s+"cost": two.*JSON_INVALID at 4:13/)
  await expect(page.getByText('wands: 6 files')).toBeVisible()
  await expect(button(page, 'Publish to live')).toBeDisabled()
  await expectAccessible(page)

  await choose('{"ember": {"name": "Ember", "cost": 9007199254740993}}')
  await expect(page.getByRole('insertion')).toHaveText('After: 9007199254740993')
  await choose({ ember: { name: 'Ember', cost: 2 } })
  await expect(page.getByRole('insertion')).toHaveText('After: 2')
  await page.getByLabel('Note').fill('Dearer embers')
  await button(page, 'Publish to live').click()
  await expect(page.getByRole('row', { name: /Dearer embers/ })).toContainText('Current')
  expect(await emberOn(server, 'wands')).toMatchObject({ cost: 2 })
  // Each of the three editions of spells.json, once.
  expect(uploaded).toHaveLength(3)

  await link(page, 'Changes').click()
  await page.reload()
  await expect(page.locator('.diff-field')).toHaveText('/costbase · spells.jsonBefore: 1After: 2')
  await page.goBack()

  await button(page, 'Roll back').click()
  await expect(page.getByRole('dialog').locator('.diff-field')).toContainText('Before: 2After: 1')
  await expectAccessible(page)
  await submit(page, 'Roll back')
  await expect(page.getByRole('row', { name: /Rollback/ })).toContainText('Current')
  expect(await emberOn(server, 'wands')).toMatchObject({ cost: 1 })
})

test('a dropped folder is read', async ({ page, server, context }, info) => {
  await server.open(page, '/publish')
  const { x = 0, y = 0 } = (await page.getByText('Drop a folder here').boundingBox()) ?? {}
  const data = { items: [], files: [writeFolder(info.outputPath('dropped'), game('dropped', { ember: {} }))], dragOperationsMask: 1 }
  const devtools = await context.newCDPSession(page)
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) await devtools.send('Input.dispatchDragEvent', { type, x, y, data })
  await expect(page.getByText('1 added')).toBeVisible()
})

test('a promotion is refused if the channel moves while its diff is shown; a schedule can be cancelled', async ({ page, server }) => {
  await publish(server, game('staves', { ember: { cost: 1 } }))
  await publish(server, game('staves', { ember: { cost: 5 } }), 'staging')
  await server.open(page, '/settings/staves/releases?channel=staging')
  const staging = page.getByRole('region', { name: 'Channel staging' })

  await staging.getByRole('button', { name: 'Schedule' }).click()
  await page.getByLabel('At (your local time)').fill('2999-01-31T18:00')
  await submit(page, 'Schedule')
  const plans = page.getByRole('table', { name: 'Scheduled releases' })
  await expect(plans).toContainText('31 Jan 2999, 18:00')
  await plans.getByRole('button', { name: 'Cancel' }).click()
  await expect(plans).toBeHidden()

  await staging.getByRole('button', { name: 'Promote' }).click()
  await expect(page.getByRole('deletion')).toHaveText('Before: 1')
  await publish(server, game('staves', { ember: { cost: 3 } }))
  await button(page.getByRole('dialog'), 'Promote').click()
  await expect(page.getByRole('alert')).toBeVisible()
  await expect(page.getByRole('deletion')).toHaveText('Before: 3')
  expect(await emberOn(server, 'staves')).toEqual({ cost: 3 })
  await submit(page, 'Promote')
  expect(await emberOn(server, 'staves')).toEqual({ cost: 5 })
})

test('a folder of CSV files is made a package and published', async ({ page, server }, info) => {
  const folder = writeFolder(info.outputPath('armoury'), {
    'weapons.csv': 'id,name,damage,material\nsword,Sword,6,iron\nclub,Club,3,oak\nspear,Spear,5,iron\nbow,Bow,4,yew\n',
    'materials.csv': 'id,name\niron,Iron\noak,Oak\nyew,Yew\n',
  })
  await server.open(page, '/publish')
  await page.locator('input[type=file]').setInputFiles(folder)
  await expect(page.getByText('The folder’s 2 data files will be sent')).toBeVisible()
  await button(page, 'Make it a package').click()
  await expect(page.getByText('weapons.material refers to materials')).toBeVisible()
  // The seven rows, and the declaration of that reference.
  await expect(page.getByText('8 added')).toBeVisible()
  await expectAccessible(page)

  await button(page, 'Publish to live').click()
  await expect(page).toHaveURL(/\/releases/)
  await link(page, 'Content').click()
  await link(page, 'sword').click()
  await link(page, 'Iron').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Iron')
})
