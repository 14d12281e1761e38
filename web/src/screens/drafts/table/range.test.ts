import { expect, test } from 'vitest'
import type { JsonObject } from '@/api/json'
import { Kind } from '../schema'
import { applyChanges, type Change } from '../values'
import { columnsOf, filterOf, sorted } from './columns'
import { Cells, parseClipboard } from './range'

function cellsOf(bodies: Record<string, JsonObject>, schema: JsonObject = {}) {
  const rows = Object.entries(bodies).map(([key, body]) => ({ key, body, changed: [], problems: [] }))
  const kind = new Kind({ kind: 'cards', schema, idKey: null, textPaths: [], references: [] })
  return new Cells('cards', rows, columnsOf(kind, rows))
}

const range = (top: number, left: number, bottom = top, right = left) => ({ top, left, bottom, right })
const listed = (changes: Change[]) => changes.map(({ key, pointer, value }) => `${key}${pointer}=${JSON.stringify(value)}`)
const cards = cellsOf({ axe: { cost: 5, stats: { speed: 0.1 } }, bow: { cost: -15, stats: { speed: 2 } }, cap: { text: 'Cap' } })

test('the columns are the fields that exist or are declared', () => {
  const schema = { $ref: '#/$defs/card', $defs: { card: { properties: { cost: { type: 'number' }, rare: { type: 'boolean' } } } } }
  const { columns } = cellsOf({ axe: { cost: 5, stats: { speed: 1 } } }, schema)
  expect(columns.map(({ name, shape }) => `${name} ${shape.type}`)).toEqual([
    'Key string',
    'cost number',
    'rare boolean',
    'stats.speed integer',
  ])
})

test('a percentage is rounded only in a column of integers', () => {
  const inferred = cellsOf({ axe: { cost: 5 } }, { properties: { cost: { type: 'number' } } })
  expect([true, false].flatMap((rounds) => listed(inferred.scale(range(0, 1), 10, rounds)))).toEqual(['axe/cost=6', 'axe/cost=5.5'])
  const changes = cards.scale(range(0, 0, 2, 3), 10, true)
  expect(listed(changes)).toEqual(['axe/cost=6', 'axe/stats/speed=0.11', 'bow/cost=-17', 'bow/stats/speed=2.2'])
})

test('one pasted cell fills the range, and makes the objects that it needs', () => {
  const changes = cards.paste(range(1, 2, 2, 2), '2\r\n')
  expect(listed(changes)).toEqual(['cap/stats/speed=2'])
  expect(applyChanges({ name: 'Cap' }, changes)).toEqual({ name: 'Cap', stats: { speed: 2 } })
})

test('a paste that does not fit, or that is for other keys, changes nothing', () => {
  expect(() => cards.paste(range(2, 1), '1\n2')).toThrow('room for 1 × 3')
  expect(() => cards.paste(range(0, 0), 'bow\t1')).toThrow('the key “axe”')
  expect(listed(cards.paste(range(0, 0), 'axe\t1'))).toEqual(['axe/cost=1'])
})

test('copied text is never a formula, and is pasted back as it was', () => {
  const names = ['=1+1', "'=x", 'two\nlines', '"Hi" he said', 'a\tb', '-5', '5" nail']
  const cells = cellsOf(Object.fromEntries(names.map((name, index) => [`k${index}`, { name }])))
  const copied = cells.copy(range(0, 1, names.length - 1))
  expect(copied).toMatch(/^'=1\+1\n/)
  expect(parseClipboard(copied).flat()).toEqual(names)
  expect(parseClipboard('"Hi" he said\t\nb\tc\n')).toEqual([
    ['"Hi" he said', ''],
    ['b', 'c'],
  ])
})

test('rows are filtered by words and comparisons, and empty cells sort last', () => {
  const { rows, columns } = cards
  const found = (filter: string) => rows.filter(filterOf(filter, columns)).map(({ key }) => key)
  expect([found('cost >= 5'), found('stats.speed<2 AXE'), found('text='), found('cost!=5')]).toEqual([
    ['axe'],
    ['axe'],
    ['axe', 'bow'],
    ['bow', 'cap'],
  ])
  expect(columns.slice(1, 2).flatMap((cost) => sorted(rows, cost, false).map(({ key }) => key))).toEqual(['bow', 'axe', 'cap'])
})
