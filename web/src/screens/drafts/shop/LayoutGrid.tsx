import { useId, useRef, useState, type KeyboardEvent } from 'react'
import { isObject, type Json } from '@/api/json'
import { Button } from '@/ui'
import { FieldsAt } from '../form/Field'
import type { EditedDefinition } from '../form/useDefinition'
import { cellsOf, columns, indexAt, newItems, startOf, type Cell } from './layout'
import { append, listAt, textAt } from './useShop'

const steps: Record<string, Cell> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
}
const itemFields = {
  buttonType: 'Type',
  buttonPrefix: 'Prefix',
  item: 'Icon',
  displayName: 'Name',
  lore: 'Lore',
  direction: 'Direction',
  count: 'Count',
  repeatY: 'Repeats',
  gap: 'Gap',
  criteria: 'Criteria',
}

function nameOf(item: Json): string {
  const type = textAt(item, '/buttonType')
  if (!type) return 'Decoration'
  return type === 'SHOP_ITEM' ? 'Product' : type.replaceAll('_', ' ').toLowerCase()
}

interface Props {
  definition: EditedDefinition
  /** Leads to the layout's array of items. */
  pointer: string
  height: number
}

/** The cells of one layout, above the form of the item in the chosen cell. It is one tab stop, and the arrow keys move within it. */
export function LayoutGrid({ definition, pointer, height }: Props) {
  const help = useId()
  const grid = useRef<HTMLDivElement>(null)
  const dragged = useRef<Cell>(undefined)
  const [cursor, setCursor] = useState<Cell>({ x: 0, y: 0 })
  // An item that is being moved stays on top of those that it passes.
  const [moving, setMoving] = useState<number>()
  const items = listAt(definition.body, pointer)
  const shownAt = (cell: Cell) => indexAt(items, cell, moving)
  const chosen = shownAt(cursor)
  const chosenItem = items[chosen]
  const isInside = ({ x, y }: Cell) => x >= 0 && x < columns && y >= 0 && y < height
  const focus = ({ x, y }: Cell) => grid.current?.querySelectorAll('button')[y * columns + x]?.focus()

  /** Moves the item in one cell, with all its cells, unless it would leave the grid. */
  function move(from: Cell, to: Cell) {
    const index = shownAt(from)
    const item = items[index]
    if (!definition.canEdit || !isObject(item)) return
    const start = startOf(item)
    const moved = {
      ...item,
      ...(to.x !== from.x && { x: start.x + to.x - from.x }),
      ...(to.y !== from.y && { y: start.y + to.y - from.y }),
    }
    if (cellsOf(moved).filter(isInside).length < cellsOf(item).filter(isInside).length) return
    definition.set(`${pointer}/${index}`, item, moved)
    setMoving(index)
    focus(to)
  }
  function remove() {
    if (definition.canEdit && chosenItem !== undefined) definition.set(`${pointer}/${chosen}`, chosenItem, undefined)
    setMoving(undefined)
    focus(cursor)
  }
  function place(item: object) {
    append(definition, pointer, { ...item, ...cursor })
    focus(cursor)
  }
  function pressed(event: KeyboardEvent) {
    if (event.key === 'Delete' || event.key === 'Backspace') return remove()
    const step = steps[event.key]
    if (!step) return
    event.preventDefault()
    const next = { x: cursor.x + step.x, y: cursor.y + step.y }
    if (!isInside(next)) return
    if (event.shiftKey) return move(cursor, next)
    setMoving(undefined)
    focus(next)
  }

  const cells = Array.from({ length: height * columns }, (_, slot) => ({ x: slot % columns, y: Math.floor(slot / columns) }))
  return (
    <>
      <div ref={grid} className="shop-layout" role="toolbar" aria-label="Layout" aria-describedby={help} onKeyDown={pressed}>
        {cells.map((cell, slot) => {
          const index = shownAt(cell)
          const item = items[index]
          const name = item === undefined ? undefined : nameOf(item)
          return (
            <button
              key={slot}
              type="button"
              tabIndex={cell.x === cursor.x && cell.y === Math.min(cursor.y, height - 1) ? 0 : -1}
              aria-label={`Row ${cell.y + 1}, column ${cell.x + 1}: ${name ?? 'empty'}`}
              aria-current={(cell.x === cursor.x && cell.y === cursor.y) || (index >= 0 && index === chosen)}
              data-filled={index >= 0}
              draggable={definition.canEdit && index >= 0}
              onFocus={() => setCursor(cell)}
              onPointerDown={() => setMoving(undefined)}
              onClick={() => setCursor(cell)}
              onDragStart={() => (dragged.current = cell)}
              onDragEnd={() => (dragged.current = undefined)}
              onDragOver={(event) => dragged.current && event.preventDefault()}
              onDrop={() => dragged.current && move(dragged.current, cell)}
            >
              {name}
            </button>
          )
        })}
      </div>
      <p id={help} className="muted small">
        Move an item by dragging, or with Shift+arrow. Delete removes it.
      </p>
      {chosenItem !== undefined && (
        <>
          <div className="spread">
            <h3>{nameOf(chosenItem)}</h3>
            {definition.canEdit && (
              <Button small onClick={remove}>
                Remove from the layout
              </Button>
            )}
          </div>
          <FieldsAt key={chosen} definition={definition} pointer={`${pointer}/${chosen}`} labels={itemFields} />
        </>
      )}
      {chosenItem === undefined && definition.canEdit && (
        <div className="row" role="group" aria-label="Put into this cell">
          {Object.entries(newItems).map(([label, item]) => (
            <Button key={label} small onClick={() => place(item)}>
              {label}
            </Button>
          ))}
        </div>
      )}
    </>
  )
}
