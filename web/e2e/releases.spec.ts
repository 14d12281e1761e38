import { execFileSync } from 'node:child_process'
import type { Page } from '@playwright/test'
import { game, publish, withSetting, writeFolder } from './game'
import { expect, expectAccessible, test } from './harness'
import { button, link, rowOf, submit } from './page'
import { binary, type Server } from './server'

/** Files that no manifest names, although their names look familiar. They must not be uploaded. */
const unpublished = { 'private-notes.json': '{}', 'drafts/spells.json': '{}', 'tools/settings/keys.json': '{}' }

const channelCard = (page: Page, channel: string) => page.getByRole('region', { name: `Channel ${channel}` })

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
  await submit(page, 'Replace')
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

test('the setting and channel outlast the folder, and replacing most of a game is asked twice', async ({ page, server }, info) => {
  const spells = { ember: { cost: 1 }, frost: { cost: 2 }, gale: { cost: 3 } }
  await publish(server, game('zinc', spells), 'staging')
  const both = (spells: object | string) =>
    withSetting(game('alum', spells), { settingId: 'zinc', displayName: 'Zinc' }, 'settings/zinc.json')
  const choose = (name: string, files: Record<string, string>) =>
    page.locator('input[type=file]').setInputFiles(writeFolder(info.outputPath(name), files))
  await server.open(page, '/publish')

  await choose('both', both('{oops'))
  await page.getByLabel('Setting to compile').selectOption('zinc')
  await page.getByLabel('To channel').fill('staging')
  await link(page, 'Library').click()
  await link(page, 'Publish').click()
  await choose('alone', game('alum', spells))
  await expect(page.getByText('This folder has no setting “zinc”')).toBeVisible()
  await expect(button(page, 'Publish to staging')).toBeDisabled()

  await choose('both', both({ ember: { cost: 9 } }))
  await expect(page.getByText('This is what would change in zinc on the channel staging.')).toBeVisible()
  await expect(page.getByLabel('Changes to the setting')).toContainText('After: Zinc')
  await button(page, 'Publish to staging').click()
  await expect(page.getByRole('dialog', { name: 'Replace most of zinc on staging?' })).toContainText('removes 2 and changes 1')

  // A new name is a move too, although the revision stays.
  await publish(server, withSetting(game('zinc', spells), { displayName: 'Tin' }), 'staging')
  await submit(page, 'Replace')
  await expect(page.getByRole('alert')).toContainText('is not where you expected')
  await expect(page.getByLabel('Changes to the setting')).toContainText('Before: Tin')
  await button(page, 'Publish to staging').click()
  await submit(page, 'Replace')
  await expect(page).toHaveURL(/zinc\/releases\?channel=staging/)
  expect(await emberOn(server, 'zinc', 'staging')).toEqual({ cost: 9 })

  await link(page.getByRole('navigation', { name: 'Server' }), 'Publish').click()
  await choose('both', both(spells))
  await expect(page.getByText('This is what would change in zinc on the channel staging.')).toBeVisible()
})

test('edits of drafts are undone only if the author agrees, or the folder has pulled them', async ({ page, server }, info) => {
  const files = (cost: number) => game('rods', { ember: { cost }, frost: {}, gale: {} })
  async function publishDraft(cost: number) {
    const { draftCreate } = await server.call<{ draftCreate: { draft: { id: string } } }>(
      `mutation { draftCreate(input: { setting: "rods", key: "Cost ${cost}" }) { draft { id } } }`,
    )
    await server.call(
      `mutation ($draft: ID!, $cost: JSON!) {
        draftEdit(input: { draft: $draft, changes: [{ kind: "spells", key: "ember", pointer: "/cost", value: $cost }] }) { __typename }
        draftPublish(input: { draft: $draft }) { __typename }
      }`,
      { draft: draftCreate.draft.id, cost },
    )
    expect(await emberOn(server, 'rods')).toEqual({ cost })
  }
  const choose = (chosen: Record<string, string>) =>
    page.locator('input[type=file]').setInputFiles(writeFolder(info.outputPath('rods'), chosen))
  const discard = page.getByLabel('Discard these edits of drafts')
  await publish(server, files(1))
  await publish(server, files(2), 'staging')

  await publishDraft(50)
  await server.open(page, '/settings/rods/releases')
  await button(channelCard(page, 'staging'), 'Promote').click()
  await button(page.getByRole('dialog'), 'Promote').click()
  await expect(page.getByRole('alert')).toContainText('Cost 50')
  await expect(page.getByRole('alert')).not.toContainText('--discard-edits')
  await discard.check()
  await submit(page, 'Promote')
  expect(await emberOn(server, 'rods')).toEqual({ cost: 2 })

  await publishDraft(60)
  await link(page.getByRole('main'), 'Publish').click()
  await choose(files(3))
  await button(page, 'Publish to live').click()
  await expect(page.getByRole('alert')).toContainText('Cost 60')
  await discard.check()
  await button(page, 'Publish to live').click()
  await expect(page).toHaveURL(/releases/)
  expect(await emberOn(server, 'rods')).toEqual({ cost: 3 })

  await publishDraft(70)
  const folder = writeFolder(info.outputPath('rods'), files(3))
  execFileSync(binary(), ['pull', folder, '--url', server.url, '--key', server.adminKey], { stdio: 'pipe' })
  await link(page.getByRole('main'), 'Publish').click()
  await choose(files(4))
  await expect(page.getByRole('insertion')).toHaveText('After: 4')
  await expect(discard).toBeHidden()
})

test('every channel is live, and only the release that was reviewed is promoted', async ({ page, server }) => {
  const edition = (cost: number, displayName: string) => withSetting(game('staves', { ember: { cost } }), { displayName })
  const dialog = page.getByRole('dialog')
  const nameOnLive = async () =>
    (await server.call<{ setting: { displayName: string } }>('{ setting(key: "staves") { displayName } }')).setting.displayName
  await publish(server, edition(1, 'Spring'))
  await server.open(page, '/settings/staves/releases')
  await expect(channelCard(page, 'live')).toBeVisible()
  await publish(server, edition(5, 'Summer'), 'staging')
  await expect(page.getByRole('combobox', { name: 'Channel' })).toContainText('staging')
  await expect(page.getByRole('combobox', { name: 'Setting' }).locator('option:checked')).toHaveText('Spring')
  await button(channelCard(page, 'staging'), 'Promote').click()
  await expect(dialog.getByRole('insertion')).toHaveText(['After: Summer', 'After: 5'])

  // The server refuses although the page has not heard yet that staging has another name.
  await page.route('**/graphql', async (route) => {
    if (route.request().postData()?.includes('PromoteRevision')) await publish(server, edition(5, 'Autumn'), 'staging')
    await route.continue()
  })
  await button(dialog, 'Promote').click()
  await expect(dialog).toContainText('not the current release of channel "staging"')
  await button(dialog, 'Review it as it is now').click()
  await expect(dialog.getByRole('insertion')).toHaveText(['After: Autumn', 'After: 5'])

  await publish(server, edition(3, 'Spring'))
  await expect(dialog).toContainText('The channel live has had another release')
  await expect(button(dialog, 'Promote')).toBeDisabled()
  await button(dialog, 'Review it as it is now').click()
  await expect(dialog.getByRole('deletion')).toHaveText(['Before: Spring', 'Before: 3'])
  await publish(server, edition(5, 'Test'), 'dev')
  await submit(page, 'Promote')
  expect(await nameOnLive()).toBe('Autumn')

  await expect(channelCard(page, 'live')).toContainText(await channelCard(page, 'staging').locator('.hash').innerText())
  await button(channelCard(page, 'staging'), 'Promote').click()
  await expect(dialog).toContainText('live already has exactly this')
  await expect(button(dialog, 'Promote')).toBeDisabled()
  await button(dialog, 'Cancel').click()

  await publish(server, edition(5, 'Winter'), 'live', 'Renamed')
  await link(rowOf(page, 'Renamed'), 'Changes').click()
  await expect(page.locator('.diff-field')).toHaveText('NameBefore: AutumnAfter: Winter')
  await page.goBack()
  await button(page, 'Roll back').first().click()
  await expect(dialog.locator('.diff-field')).toHaveText('NameBefore: WinterAfter: Autumn')
  await submit(page, 'Roll back')
  expect(await nameOnLive()).toBe('Autumn')

  await link(channelCard(page, 'dev'), 'dev').click()
  await expect(page.getByRole('heading', { name: 'History of dev' })).toBeVisible()
})

test('a release is planned once, planned again when held, and leaves the list when it happens', async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_FAILED/)
  await publish(server, game('orbs', { ember: { cost: 1 } }))
  await publish(server, game('orbs', { ember: { cost: 5 } }), 'staging')
  await server.open(page, '/settings/orbs/releases?channel=staging')
  const plans = page.getByRole('table', { name: 'Scheduled releases' })

  let replyIsLost = true
  await page.route('**/graphql', async (route) => {
    if (!replyIsLost || !route.request().postData()?.includes('mutation ScheduleRelease')) return route.continue()
    replyIsLost = false
    await route.fetch()
    await route.abort()
  })
  await button(channelCard(page, 'staging'), 'Schedule').click()
  await page.getByLabel('At (your local time)').fill('2999-01-31T18:00')
  await button(page.getByRole('dialog'), 'Schedule').click()
  await expect(page.getByRole('dialog')).toContainText('The server did not answer')
  await submit(page, 'Schedule')
  expect(await server.call('{ setting(key: "orbs") { scheduledReleases { totalCount } } }')).toEqual({
    setting: { scheduledReleases: { totalCount: 1 } },
  })

  await publish(server, game('orbs', { ember: { cost: 2 } }))
  await publish(server, game('orbs', { ember: { cost: 6 } }), 'staging')
  await page.setViewportSize({ width: 375, height: 800 })
  await expect(plans).toContainText('Held')
  expect(await page.getByRole('group', { name: 'Scheduled releases' }).evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0)
  await page.setViewportSize({ width: 1280, height: 800 })
  await button(plans, 'Plan again').click()
  await expect(page.locator('.diff-field')).toContainText('Before: 2After: 5')
  await page.getByLabel('At (your local time)').fill('2999-02-01T18:00')
  await submit(page, 'Schedule')
  await expect(plans.locator('tbody tr')).toHaveText([/1 Feb 2999, 18:00.*Pending/])
  await button(plans, 'Cancel').click()
  await expect(plans).toBeHidden()

  // A plan happens while the page is behind: until it cancels, it is told that the plan is still pending.
  let plan: object | null = null
  while (!plan) {
    // The server refuses a time that has passed on the way.
    const { releaseSchedule } = await server.call<{ releaseSchedule: { scheduledRelease: object | null } }>(
      `mutation ($at: DateTime!) { releaseSchedule(input: { setting: "orbs", fromChannel: "staging", at: $at }) {
        scheduledRelease { id channel at state reason note source { id revision { hash } } }
      } }`,
      { at: new Date(Date.now() + 500).toISOString() },
    )
    plan = releaseSchedule.scheduledRelease
  }
  let isBehind = true
  await page.route('**/graphql', async (route) => {
    const body = route.request().postData() ?? ''
    isBehind &&= !body.includes('CancelScheduledRelease')
    if (!isBehind || !body.includes('ReleaseOverview')) return route.continue()
    const json = (await (await route.fetch()).json()) as { data: { setting: { scheduledReleases: object } } }
    json.data.setting.scheduledReleases = { nodes: [plan] }
    await route.fulfill({ json })
  })
  await expect.poll(() => emberOn(server, 'orbs')).toEqual({ cost: 6 })
  await button(plans, 'Cancel').click()
  await expect(plans).toBeHidden()
  await expect(page.getByRole('alert')).toContainText('has already happened')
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
