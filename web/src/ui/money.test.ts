import { expect, test } from 'vitest'
import { formatMoney } from './money'

test.each([
  ['0', '0.00'],
  ['19.9', '19.90'],
  ['-0.05', '−0.05'],
  ['92233720368547758.07', '92,233,720,368,547,758.07'],
  [null, '—'],
])('the amount %s is shown as %s', (amount, shown) => {
  expect(formatMoney(amount)).toBe(shown)
})
