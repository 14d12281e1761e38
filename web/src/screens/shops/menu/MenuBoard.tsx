import { useRef, useState, type KeyboardEvent, type MouseEvent, type PointerEvent } from 'react'
import type { MenuClick } from '@/api/schema.generated'
import { ItemIcon } from './ItemIcon'
import type { DrawnActionFragment, DrawnMenuFragment, DrawnSlotFragment } from './menu.generated'
import { RichText } from './RichText'
import { SlotDetails } from './SlotDetails'
import { boundOf, type Press } from './useMenu'

interface Props {
  menu: DrawnMenuFragment
  symbol: string
  /** Left out for a preview. */
  onPress?: (how: Press) => void
}

/** The grid of slots, beside the details of the one in focus. It is one tab stop, and the arrow keys move within it. */
export function MenuBoard({ menu, symbol, onPress }: Props) {
  const [focused, setFocused] = useState<number | null>(null)
  const grid = useRef<HTMLDivElement>(null)
  // A finger cannot hover, so its first tap on a product only shows the details.
  const tapShowsDetails = useRef(false)
  // A long press arrives as a right click, and must not sell.
  const byFinger = useRef(false)
  const slots = menu.slots.filter((slot) => slot.kind !== 'FILLER')
  const current = slots.find((slot) => slot.index === focused) ?? slots.find((slot) => slot.kind === 'PRODUCT') ?? slots[0]

  function act(slot: DrawnSlotFragment, { click, quote }: DrawnActionFragment) {
    onPress?.({ slot: slot.index, click, ...(quote && boundOf(quote.side, quote.total)) })
  }
  function touched(slot: DrawnSlotFragment, { pointerType }: PointerEvent) {
    byFinger.current = pointerType === 'touch'
    tapShowsDetails.current = byFinger.current && slot.kind === 'PRODUCT' && slot.index !== focused
  }
  function pressed(slot: DrawnSlotFragment, event: MouseEvent) {
    const action = slot.actions.find(({ click }) => click === clickOf(event))
    const showsDetails = tapShowsDetails.current
    tapShowsDetails.current = false
    setFocused(slot.index)
    if (!action || !onPress || showsDetails) return
    event.preventDefault()
    act(slot, action)
  }
  function move(from: DrawnSlotFragment, event: KeyboardEvent) {
    const next = neighbour(slots, from, event.key)
    if (!next) return
    event.preventDefault()
    grid.current?.querySelector<HTMLElement>(`[data-slot="${next.index}"]`)?.focus()
  }

  const cells = Array.from({ length: menu.rows * menu.columns }, (_, index) => menu.slots.find((slot) => slot.index === index))
  return (
    <div className="game-board">
      <div className="game-menu">
        <div className="game-title">
          <RichText text={menu.title} />
          {menu.pageCount > 1 && <span className="figures">{`${menu.page + 1} / ${menu.pageCount}`}</span>}
        </div>
        {menu.deniedMessage && <RichText text={menu.deniedMessage} />}
        <div
          ref={grid}
          className="game-grid"
          role="toolbar"
          aria-label="Shop menu"
          style={{ gridTemplateColumns: `repeat(${menu.columns}, 1fr)` }}
        >
          {cells.map((slot, index) =>
            slot && slot.kind !== 'FILLER' ? (
              <button
                key={index}
                type="button"
                className={slotClasses(slot, slot === current)}
                data-slot={index}
                tabIndex={slot === current ? 0 : -1}
                aria-label={slot.name.plain || `Slot ${index}`}
                aria-current={slot.active || undefined}
                title={[slot.name, ...slot.lore].map((line) => line.plain).join('\n')}
                onPointerDown={(event) => touched(slot, event)}
                onFocus={() => setFocused(index)}
                onKeyDown={(event) => move(slot, event)}
                onClick={(event) => pressed(slot, event)}
                onContextMenu={(event) => byFinger.current || pressed(slot, event)}
              >
                <ItemIcon material={slot.icon?.material} name={slot.name.plain} mirrored={slot.column < menu.columns / 2} />
                {slot.icon && slot.icon.amount > 1 && <span className="slot-amount">{slot.icon.amount}</span>}
              </button>
            ) : (
              <span key={index} className={slot ? 'slot filler' : 'slot'} />
            ),
          )}
        </div>
      </div>
      {current && <SlotDetails slot={current} symbol={symbol} onAct={onPress && ((action) => act(current, action))} />}
    </div>
  )
}

function slotClasses(slot: DrawnSlotFragment, isCurrent: boolean): string {
  return ['slot', isCurrent && 'current', slot.icon?.glint && 'glint', slot.actions.length === 0 && 'inert'].filter(Boolean).join(' ')
}

function clickOf({ type, shiftKey }: MouseEvent): MenuClick {
  if (type === 'contextmenu') return shiftKey ? 'SHIFT_RIGHT_CLICK' : 'RIGHT_CLICK'
  return shiftKey ? 'SHIFT_LEFT_CLICK' : 'LEFT_CLICK'
}

function neighbour(slots: DrawnSlotFragment[], from: DrawnSlotFragment, key: string): DrawnSlotFragment | undefined {
  const distance = (slot: DrawnSlotFragment) => 100 * Math.abs(slot.row - from.row) + Math.abs(slot.column - from.column)
  const nearest = (among: DrawnSlotFragment[]) => among.sort((a, b) => distance(a) - distance(b))[0]
  switch (key) {
    case 'ArrowLeft':
      return slots[slots.indexOf(from) - 1]
    case 'ArrowRight':
      return slots[slots.indexOf(from) + 1]
    case 'ArrowUp':
      return nearest(slots.filter((slot) => slot.row < from.row))
    case 'ArrowDown':
      return nearest(slots.filter((slot) => slot.row > from.row))
    default:
      return undefined
  }
}
