import { isObject, parseExactly, type Json } from '@/api/json'

/** How the text of a cell or a field stands for a value. */
export interface Shape {
  type: 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object' | 'null' | 'any'
  /** The values to choose from, if there are only some. */
  options?: Json[]
  /** For an array. */
  item?: Shape
}

const isContainer = (value: Json) => Array.isArray(value) || isObject(value)

/** Writes a value as it is typed. An array of plain values is `a | b`, unless that would be read as another value. */
export function textOf(value: Json | undefined, shape: Shape): string {
  if (value === undefined || (value === null && shape.type === 'string')) return ''
  const json = JSON.stringify(value)
  if (typeof value === 'string') return shape.type === 'any' && valueOf(value, shape) !== value ? json : value
  if (!Array.isArray(value) || !shape.item || value.length === 0 || value.some(isContainer)) return json
  const list = value.map((item) => (typeof item === 'string' ? item : JSON.stringify(item))).join(' | ')
  return JSON.stringify(valueOf(list, shape)) === json ? list : json
}

/** Reads typed text; empty text is no value. Text that does not fit the shape stays text, for the server to mark. */
export function valueOf(text: string, shape: Shape): Json | undefined {
  if (shape.type === 'string') return text === '' ? undefined : text
  const trimmed = text.trim()
  if (trimmed === '') return undefined
  const json = parseJson(shape.type === 'integer' || shape.type === 'number' ? asJsonNumber(trimmed) : asJsonWord(trimmed))
  const { item } = shape
  if (!item || Array.isArray(json) || json === null) return json === undefined ? text : json
  return trimmed.split('|').flatMap((part) => valueOf(part.trim(), item) ?? [])
}

function parseJson(text: string): Json | undefined {
  try {
    JSON.parse(text)
    // In an array, where `parseExactly` looks for long numbers.
    const [value] = parseExactly(`[${text.trim()}]`) as Json[]
    return typeof value === 'number' && !Number.isFinite(value) ? undefined : value
  } catch {
    return undefined
  }
}

/** Spreadsheets write `TRUE`. */
const asJsonWord = (text: string) => (/^(true|false)$/i.test(text) ? text.toLowerCase() : text)

/** Accepts `+5`, `.5`, `1 000` and `1,5`. It leaves `1,000` alone, which could be either of two numbers. */
function asJsonNumber(text: string): string {
  return text
    .replace(/^\+/, '')
    .replace(/^−/, '-')
    .replace(/(?<=\d)\s(?=\d{3}\b)/g, '')
    .replace(/^(-?0),|^(-?\d*),(?!\d{3}$)/, '$1$2.')
    .replace(/^(-?)\./, '$10.')
    .replace(/^(-?)0+(?=\d)/, '$1')
}
