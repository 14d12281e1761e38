import type { Json, JsonObject } from '@/api/json'
import { childOf } from '../values'

export const columns = 9
export const mostRows = 10

export interface Cell {
  x: number
  y: number
}

export function numberIn(item: Json | undefined, field: string, fallback: number): number {
  const value = childOf(item, field)
  return typeof value === 'number' ? Math.trunc(value) : fallback
}

export const startOf = (item: Json): Cell => ({ x: numberIn(item, 'x', 0), y: numberIn(item, 'y', 0) })

/** The cells that an item of a layout covers. This follows `readCells` in the server's package `menu`. */
export function cellsOf(item: Json): Cell[] {
  const { x, y } = startOf(item)
  const direction = childOf(item, 'direction')
  if (typeof direction !== 'string' || direction === '') return [{ x, y }]
  const gap = Math.max(1, numberIn(item, 'gap', 1))
  const steps = (field: string) => Array.from({ length: Math.min(Math.max(1, numberIn(item, field, 1)), mostRows + 1) }, (_, n) => n * gap)
  const sign = /^(left|up)$/i.test(direction) ? -1 : 1
  const isVertical = /^(up|down)$/i.test(direction)
  return steps('repeatY').flatMap((across) =>
    steps('count').map((along) => (isVertical ? { x: x + across, y: y + sign * along } : { x: x + sign * along, y: y + across })),
  )
}

/**
 * The position of the item that a cell shows, or -1. The one at `onTop` beats all others. After that a marker or a button
 * beats decoration, and otherwise the later one wins.
 */
export function indexAt(items: Json[], { x, y }: Cell, onTop = -1): number {
  const covers = (item: Json) => cellsOf(item).some((cell) => cell.x === x && cell.y === y)
  if (items[onTop] !== undefined && covers(items[onTop])) return onTop
  const active = items.findLastIndex((item) => covers(item) && !!childOf(item, 'buttonType'))
  return active >= 0 ? active : items.findLastIndex(covers)
}

const button = (buttonType: string, displayName: string) => ({ buttonPrefix: 'shop_button:', buttonType, displayName })

/** What can be put into an empty cell. */
export const newItems = {
  Product: { buttonType: 'SHOP_ITEM' },
  'Previous page': button('PREV_PAGE', '<yellow>Previous page'),
  'Next page': button('NEXT_PAGE', '<yellow>Next page'),
  Information: button('INFO', '<aqua>Information'),
  Close: button('CLOSE', '<red>Close'),
  Back: button('BACK', '<yellow>Back'),
  Buy: button('BUY_1', '<green>Buy'),
  Sell: button('SELL_1', '<red>Sell'),
  Decoration: { displayName: ' ' },
} satisfies Record<string, JsonObject>

/** A main layout like the one that a shop without any gets. */
export function firstLayout(id: string, rows: number): JsonObject {
  const y = rows - 1
  const products = { ...newItems.Product, x: 0, y: 0, direction: 'right', count: columns, repeatY: Math.max(1, y) }
  const buttons = [newItems['Previous page'], newItems.Close, newItems['Next page']].map((item, n) => ({ ...item, x: 3 + n, y }))
  return { id, items: [products, ...(y > 0 ? buttons : [])] }
}
