import { expect, test } from 'vitest'
import type { FlowDayFragment } from './economy.generated'
import { dailyTotals, sourceTotals } from './totals'

const quest = { cause: 'TRANSACTION', source: 'quest', created: '90071992547409.93', destroyed: '0.00' } as const
const shop = { cause: 'TRADE', source: 'quest', created: '0.00', destroyed: '1.50' } as const
const flows: FlowDayFragment[] = [
  { day: '2030-01-04', created: quest.created, destroyed: '0.00', supply: '9.00', sources: [quest] },
  { day: '2030-01-02', created: quest.created, destroyed: '1.50', supply: '7.00', sources: [shop, quest] },
]

test('a day without flows keeps the supply of the day before', () => {
  const days = dailyTotals(['2030-01-01', '2030-01-02', '2030-01-03', '2030-01-04'], flows, 500n)
  expect(days.map(({ supply }) => supply)).toEqual([500n, 700n, 700n, 900n])
  expect(days.map(({ destroyed }) => destroyed)).toEqual([0n, 150n, 0n, 0n])
})

test('sources are summed exactly, and a shop stays apart from a label of the same name', () => {
  expect(sourceTotals(flows)).toMatchObject([
    { cause: 'TRANSACTION', created: 18014398509481986n, destroyed: 0n },
    { cause: 'TRADE', created: 0n, destroyed: 150n },
  ])
})
