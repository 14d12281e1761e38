import { expect, test } from 'vitest'
import type { Json } from '@/api/json'
import { textOf, valueOf, type Shape } from './text'

const number: Shape = { type: 'number' }
const texts: Shape = { type: 'array', item: { type: 'string' } }

test.each<[string, Shape, Json | undefined]>([
  [' 12 ', number, 12],
  ['+.5', number, 0.5],
  ['-.5', number, -0.5],
  ['1,5', number, 1.5],
  ['0,125', number, 0.125],
  ['1 000', number, 1000],
  ['007', number, 7],
  ['1,000', number, '1,000'],
  ['1e999', number, '1e999'],
  ['many', number, 'many'],
  ['', number, undefined],
  ['TRUE', { type: 'boolean' }, true],
  ['007', { type: 'string' }, '007'],
  ['true', { type: 'string' }, 'true'],
  ['a|b | 3', texts, ['a', 'b', '3']],
  ['1|2', { type: 'array', item: number }, [1, 2]],
])('%j is read for %j', (text, shape, value) => {
  expect(valueOf(text, shape)).toEqual(value)
})

test.each<[Json, Shape]>([
  [['a|b', ' c'], texts],
  [['[1]'], texts],
  [['null'], texts],
  [[], texts],
  [[{ a: 1 }], { type: 'array', item: { type: 'object' } }],
  ['12', { type: 'any' }],
  ['', { type: 'any' }],
  [null, number],
])('%j is read back from its text', (value, shape) => {
  expect(valueOf(textOf(value, shape), shape)).toEqual(value)
})
