import { toCents } from '@/ui/money'
import type { FlowDayFragment } from './economy.generated'

/** The cents of each of `days`, oldest first. A day without flows keeps the supply of the day before. */
export function dailyTotals(days: string[], flows: FlowDayFragment[], supplyBefore: bigint) {
  let supply = supplyBefore
  return days.map((day) => {
    const flow = flows.find((other) => other.day === day)
    if (flow) supply = toCents(flow.supply)
    return { day, supply, created: toCents(flow?.created ?? '0'), destroyed: toCents(flow?.destroyed ?? '0') }
  })
}

type SourceTotal = Pick<FlowDayFragment['sources'][number], 'cause' | 'source'> & { key: string; created: bigint; destroyed: bigint }

/** The cents that each source moved on all the days together, the busiest first. */
export function sourceTotals(flows: FlowDayFragment[]): SourceTotal[] {
  const totals = new Map<string, SourceTotal>()
  for (const { cause, source, created, destroyed } of flows.flatMap((flow) => flow.sources)) {
    const key = JSON.stringify([cause, source])
    const total = totals.get(key) ?? { key, cause, source, created: 0n, destroyed: 0n }
    total.created += toCents(created)
    total.destroyed += toCents(destroyed)
    totals.set(key, total)
  }
  return [...totals.values()].sort((a, b) => Number(b.created + b.destroyed - a.created - a.destroyed))
}
