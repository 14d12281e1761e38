/** Reads one of the API's decimal amounts without passing through a float. */
export function toCents(amount: string): bigint {
  const [whole = '0', fraction = ''] = amount.split('.')
  return BigInt(whole + fraction.padEnd(2, '0'))
}

export function formatCents(cents: bigint, symbol = ''): string {
  const size = cents < 0n ? -cents : cents
  const digits = `${(size / 100n).toLocaleString('en')}.${String(size % 100n).padStart(2, '0')}`
  return `${cents < 0n ? '−' : ''}${digits}${symbol && `\u00a0${symbol}`}`
}

/** An amount for display, or a dash where there is none. */
export function formatMoney(amount: string | null | undefined, symbol = ''): string {
  return amount == null ? '—' : formatCents(toCents(amount), symbol)
}
