import { isObject, type Json } from '@/api/json'
import { hasWords } from '@/ui/search'
import { inOrder, type Kind, type Schema } from '../schema'
import { textOf, type Shape } from '../text'
import { childOf, childPointer, segmentsOf } from '../values'
import type { Row } from './useTable'

export interface Column {
  /** Empty for the column of keys. */
  pointer: string
  /** Such as `stats.speed`. */
  name: string
  shape: Shape
  /** Whether it holds only integers. An inferred schema does not tell, since it allows any number. */
  integers?: boolean
  width: number
  valueIn: (row: Row) => Json | undefined
}

/** An object with more fields than this is one column, in JSON. */
const mostNestedFields = 12
const mostNesting = 3
const mostColumns = 300

function widthFor(texts: string[]): number {
  return Math.min(340, Math.max(90, 36 + 7.5 * Math.max(...texts.map((text) => text.length))))
}

/** The key, and then a column for each field that the schema declares or a definition has. */
export function columnsOf(kind: Kind, rows: Row[]): Column[] {
  function fieldsOf(schema: Schema, values: Json[]): string[] {
    const names = new Set<string>()
    for (const value of values) if (isObject(value)) for (const name of Object.keys(value)) names.add(name)
    return inOrder([...names, ...Object.keys(schema.properties ?? {})], schema)
  }
  function columnsIn(pointer: string, schema: Schema, values: Json[]): Column[] {
    const segments = segmentsOf(pointer)
    const fields = fieldsOf(schema, values).filter((name) => pointer !== '' || name !== kind.idKey)
    const flat = values.length > 0 && values.every(isObject) && fields.length > 0 && fields.length <= mostNestedFields
    if (pointer === '' || (flat && segments.length < mostNesting)) {
      return fields.slice(0, mostColumns).flatMap((name) => {
        const children = values.map((value) => childOf(value, name)).filter((child) => child !== undefined)
        return columnsIn(childPointer(pointer, name), kind.child(schema, undefined, name), children)
      })
    }
    const name = segments.join('.')
    const shape = kind.shape(schema, values)
    const width = widthFor([name, ...values.slice(0, 50).map((value) => textOf(value, shape))])
    const integers = shape.type === 'integer' || values.every((value) => typeof value !== 'number' || Number.isInteger(value))
    return [{ pointer, name, shape, integers, width, valueIn: ({ body }) => segments.reduce<Json | undefined>(childOf, body) }]
  }
  const width = widthFor(rows.slice(-50).map(({ key }) => key))
  const bodies = rows.map(({ body }) => body)
  return [
    { pointer: '', name: 'Key', shape: { type: 'string' }, width, valueIn: ({ key }) => key },
    ...columnsIn('', kind.schemaAt(undefined, ''), bodies),
  ]
}

export const cellText = (row: Row, column: Column) => textOf(column.valueIn(row), column.shape)

const collator = new Intl.Collator(undefined, { numeric: true })

function compare(a: Json | undefined, b: Json | undefined): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b
  return collator.compare(typeof a === 'string' ? a : JSON.stringify(a), typeof b === 'string' ? b : JSON.stringify(b))
}

/** Sorts by a column. Empty cells come last, in either direction. */
export function sorted(rows: Row[], column: Column, descending: boolean): Row[] {
  const cells = rows.map((row) => ({ row, value: column.valueIn(row) }))
  cells.sort((a, b) => Number(a.value == null) - Number(b.value == null) || compare(a.value ?? '', b.value ?? '') * (descending ? -1 : 1))
  return cells.map(({ row }) => row)
}

/** Makes a test from words, which may be in any column, and from comparisons such as `cost>=3` and `rarity=rare`. */
export function filterOf(filter: string, columns: Column[]): (row: Row) => boolean {
  const words: string[] = []
  const comparisons: ((row: Row) => boolean)[] = []
  for (const term of filter.replace(/\s*(!=|[<>]=?|=)\s*/g, '$1').match(/\S+/g) ?? []) {
    const [, name, operator = '', wanted = ''] = /^(.+?)(!=|[<>]=?|=)(.*)$/.exec(term) ?? []
    const column = columns.find((one) => one.name.toLowerCase() === name?.toLowerCase())
    if (column) comparisons.push((row) => holds(row, column, operator, wanted))
    else words.push(term)
  }
  const hasAllWords = (row: Row) =>
    words.length === 0 || hasWords(columns.map((column) => cellText(row, column)).join(' '), words.join(' '))
  return (row) => comparisons.every((test) => test(row)) && hasAllWords(row)
}

function holds(row: Row, column: Column, operator: string, wanted: string): boolean {
  const value = column.valueIn(row)
  if (operator === '=' || operator === '!=') {
    const texts = Array.isArray(value) && value.length > 0 ? value.map(String) : [cellText(row, column)]
    return texts.some((text) => text.toLowerCase() === wanted.toLowerCase()) === (operator === '=')
  }
  if (typeof value !== 'number') return false
  return value === Number(wanted) ? operator.endsWith('=') : operator.startsWith('<') ? value < Number(wanted) : value > Number(wanted)
}
