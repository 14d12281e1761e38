import { isObject, type Json } from '@/api/json'
import type { DraftChangeInput } from '@/api/schema.generated'

export type Change = DraftChangeInput & { pointer: string }

/** One value of one definition. */
export interface Address {
  kind: string
  key: string
  pointer: string
}

export function childPointer(pointer: string, name: string | number): string {
  return `${pointer}/${String(name).replaceAll('~', '~0').replaceAll('/', '~1')}`
}

export function segmentsOf(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'))
}

/** Whether `pointer` is `outer`, or leads into the value there. */
export function isWithin(pointer: string, outer: string): boolean {
  return pointer === outer || pointer.startsWith(`${outer}/`)
}

export function childOf(value: Json | undefined, segment: string): Json | undefined {
  if (Array.isArray(value)) return value[Number(segment)]
  return isObject(value) && Object.hasOwn(value, segment) ? value[segment] : undefined
}

export function valueAt(value: Json | undefined, pointer: string): Json | undefined {
  return segmentsOf(pointer).reduce(childOf, value)
}

/** Compares two values. The order of an object's fields does not count. */
export function isSame(a: Json | undefined, b: Json | undefined): boolean {
  if (isObject(a) && isObject(b)) return Object.keys({ ...a, ...b }).every((name) => isSame(childOf(a, name), childOf(b, name)))
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, index) => isSame(item, b[index]))
  return a === b || JSON.stringify(a) === JSON.stringify(b)
}

/** The change from the value that was seen to another. `undefined` means that there is no value. */
export function changeOf(address: Address, seen: Json | undefined, value: Json | undefined): Change {
  return { ...address, expected: seen ?? null, ...(value === undefined ? { remove: true } : { value }) }
}

/** The smallest changes that turn one value into another, so that they do not conflict with changes to the rest of it. */
export function changesBetween(address: Address, seen: Json | undefined, value: Json | undefined): Change[] {
  if (isSame(seen, value)) return []
  if (!isObject(seen) || !isObject(value)) return [changeOf(address, seen, value)]
  return Object.keys({ ...seen, ...value }).flatMap((name) =>
    changesBetween({ ...address, pointer: childPointer(address.pointer, name) }, childOf(seen, name), childOf(value, name)),
  )
}

function withValue(outer: Json | undefined, [segment, ...rest]: string[], value: Json | undefined): Json | undefined {
  if (segment === undefined) return value
  if (outer === undefined && value === undefined) return undefined
  const child = withValue(childOf(outer, segment), rest, value)
  if (Array.isArray(outer) || (outer == null && (segment === '0' || segment === '-'))) {
    const items = outer ?? []
    const index = segment === '-' ? items.length : Number(segment)
    return Number.isNaN(index) ? outer : items.toSpliced(index, 1, ...(child === undefined ? [] : [child]))
  }
  const fields = isObject(outer) ? outer : {}
  if (child !== undefined) return { ...fields, [segment]: child }
  return Object.fromEntries(Object.entries(fields).filter(([name]) => name !== segment))
}

/** Makes one definition's changes in its body, as the server will. Only pointers by position are followed. */
export function applyChanges(body: Json | undefined, changes: Change[]): Json | undefined {
  return changes.reduce((current, { pointer, locale, remove, value, expected }) => {
    // The body may have the change already, and removing an array's item again would remove its neighbour.
    const done = remove && expected !== undefined && !isSame(valueAt(current, pointer) ?? null, expected)
    return locale || done ? current : withValue(current, segmentsOf(pointer), remove ? undefined : value)
  }, body)
}

/** Names what a change is about, as in `cards / fireball / cost`. */
export function describe({ kind, key, pointer, locale }: Address & { locale?: string | null }): string {
  return [kind, key, ...segmentsOf(pointer)].join(' / ') + (locale ? ` (${locale})` : '')
}

/** Writes a value for a sentence or a table. */
export function showValue(value: Json | undefined): string {
  if (value == null) return 'nothing'
  const text = JSON.stringify(value)
  return text.length > 300 ? `${text.slice(0, 300)}…` : text
}
