import { toCents } from '@/ui'
import type { DayTotalFragment } from './charts.generated'

interface Sum {
  trades: number
  bought: number
  sold: number
  centsIn: bigint
  centsOut: bigint
}

/** Adds totals up. Money in another currency, which an earlier release may have used, is left out. */
export function sum(totals: DayTotalFragment[], currency: string): Sum {
  const result: Sum = { trades: 0, bought: 0, sold: 0, centsIn: 0n, centsOut: 0n }
  for (const total of totals) {
    result.trades += total.tradeCount - total.reversedCount
    result.bought += total.unitsBought
    result.sold += total.unitsSold
    if (total.currencyKey !== currency) continue
    result.centsIn += toCents(total.moneyIn)
    result.centsOut += toCents(total.moneyOut)
  }
  return result
}

export function groupBy(totals: DayTotalFragment[], field: 'day' | 'itemKey'): Map<string, DayTotalFragment[]> {
  const groups = new Map<string, DayTotalFragment[]>()
  for (const total of totals) {
    const group = groups.get(total[field]) ?? []
    group.push(total)
    groups.set(total[field], group)
  }
  return groups
}
