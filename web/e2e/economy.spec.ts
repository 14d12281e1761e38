import { readFile } from 'node:fs/promises'
import { expect, expectAccessible, test } from './harness'
import { button, confirm, link, rowOf, tab } from './page'
import type { Server } from './server'

const world = '/settings/tidewrack'

async function apply(server: Server, source: string, steps: object[]): Promise<string> {
  const { transactionApply } = await server.call<{ transactionApply: { transaction: { key: string } } }>(
    'mutation ($input: TransactionApplyInput!) { transactionApply(input: $input) { transaction { key } } }',
    { input: { setting: 'tidewrack', source, steps, reason: '=1+1', idempotencyKey: source } },
  )
  return transactionApply.transaction.key
}

test('several things are granted at once, found from the ledger, and reversed once they are all there', async ({ page, server }) => {
  await server.open(page, `${world}/players/ann`, await server.createKey('OPERATOR'))
  await button(page, 'Grant several things').click()
  const line = (number: number) => page.getByRole('group', { name: `Line ${number}` })
  await line(1).getByLabel('What').selectOption('Money')
  await line(1).getByLabel('Currency').selectOption('points')
  await line(1).getByLabel('Amount').fill('12.5')
  await button(page, 'Add a line').click()
  await line(2).getByLabel('Item', { exact: true }).fill('klep')
  await button(page, 'Grant').click()
  await expect(line(2).getByRole('alert')).toContainText('klep')
  await expectAccessible(page)
  await line(2).getByLabel('Item', { exact: true }).fill('kelp')
  await confirm(page, 'Grant')

  await tab(page, 'Player', 'Ledger').click()
  await expect(page.getByRole('table', { name: 'Ledger' }).getByRole('row')).toHaveCount(3)
  await link(rowOf(page, '+12.50'), 'Transaction: dashboard').click()
  await expect(page.getByRole('table', { name: 'Steps' }).getByRole('row')).toContainText(['Change', /ann\+12.50\spoints/, /ann\+1\skelp/])

  await apply(server, 'meal', [{ player: 'ann', item: 'kelp', quantity: -1 }])
  await button(page, 'Reverse').click()
  await page.getByLabel('Reason').fill('Testing')
  await button(page.getByRole('dialog'), 'Reverse').click()
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(/kelp/i)
  await apply(server, 'harvest', [{ player: 'ann', item: 'kelp', quantity: 1 }])
  await confirm(page, 'Reverse')
  await expect(rowOf(page, '−12.50')).toContainText(/Reversal.*Testing/)
  await expect(button(page, 'Reverse')).toBeHidden()
})

test('a chest shows its odds, its trade shows its picks, and the money shows in the flows and the files', async ({ page, server }) => {
  await apply(server, '<b>quest', [{ player: 'bob', currency: 'doubloons', amount: '1000' }])
  await server.open(page, `${world}/shops/salvage_yard?item=sea_chest`)
  await expect(rowOf(page, 'Grapnel')).toContainText(/and 3 × .*, 1 × Tarred rope/)
  await expect(
    page
      .getByRole('table', { name: /^Odds of/ })
      .getByRole('row')
      .nth(1),
  ).toContainText(/\d%.*\d%/)

  await server.open(page, `${world}/players/bob/trades`)
  await expect(page.getByText('No trades')).toBeVisible()
  await server.call(
    'mutation { shopBuy(input: {setting: "tidewrack", shop: "salvage_yard", item: "sea_chest", quantity: 2, player: "bob", idempotencyKey: "1"}) { __typename } }',
  )
  await page.reload()
  await page.getByRole('link', { name: 'Bought 2 ×' }).click()
  await expect(page.getByRole('table', { name: 'Picks' })).toContainText('sea_chest')
  await expect(page.getByRole('table', { name: 'Ledger entries' })).toContainText(/doubloons.*−10.00990.00/)

  await link(page, 'Economy').click()
  await page.getByLabel('Currency').selectOption('doubloons')
  await expect(rowOf(page, '<b>quest')).toContainText('1,000.00')
  await expect(rowOf(page, 'salvage_yard').getByRole('cell').last()).toHaveText('10.00')
  await expect(page.getByRole('table', { name: 'Largest holders' }).getByRole('row').nth(1)).toContainText('bob')
  await expectAccessible(page)

  await tab(page, 'Economy', 'Downloads').click()
  for (const [name, text] of Object.entries({ trades: 'sea_chest', ledger: "'=1+1", flows: '<b>quest' })) {
    const [file] = await Promise.all([page.waitForEvent('download'), button(page, `Download ${name}.csv`).click()])
    const csv = await readFile(await file.path(), 'utf8')
    expect(csv).toMatch(/^\ufeff/)
    expect(csv).toContain(text)
  }
})
