import { expect, test } from 'vitest'
import { parseQuantity } from './quantity'

test('a quantity is a whole number from 1, in the digits of any script', () => {
  expect(['٣', '۱۰', '२९', ' １２ ', '𝟡', '+007', '2147483647'].map(parseQuantity)).toEqual([3, 10, 29, 12, 9, 7, 2147483647])
  expect(['', '٠', '²', '1.5', '1e3', '-3', '2147483648'].filter(parseQuantity)).toEqual([])
})
