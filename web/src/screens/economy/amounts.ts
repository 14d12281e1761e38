import { formatCount, formatMoney, plural } from '@/ui'
import type { NamedAmountFragment, StepLineFragment } from './economy.generated'

/** Says an amount of money, of a fact or of an item. */
export function describeAmount({ currencyKey, factKey, amount, name }: NamedAmountFragment): string {
  if (currencyKey) return formatMoney(amount, name.plain)
  return `${formatCount(Number(amount))} ${factKey ? 'added to' : '×'} ${name.plain}`
}

export const describeAmounts = (amounts: NamedAmountFragment[]) => amounts.map(describeAmount).join(', ')

/** Says what a step of a transaction did. */
export function describeStep({ action, key, amount }: StepLineFragment): string {
  if (action === 'ROLL') return `${plural(Number(amount), 'roll')} of ${key}`
  if (action === 'SET_FACT') return `${key} set to ${formatCount(Number(amount))}`
  const size = amount.replace('-', '')
  return `${size === amount ? '+' : '−'}${action === 'CHANGE_WALLET' ? formatMoney(size) : formatCount(Number(size))}\u00a0${key}`
}
