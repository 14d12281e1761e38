import type { MenuAction } from '@/api/schema.generated'
import { formatMoney, words } from '@/ui'
import type { DrawnActionFragment, DrawnSlotFragment } from './menu.generated'
import { RichText } from './RichText'

const actionNames: Record<MenuAction, string> = {
  BUY_1: 'Buy',
  SELL_1: 'Sell',
  BUY_STACK: 'Buy a stack',
  SELL_STACK: 'Sell a stack',
  BUY_MAX: 'Buy the most',
  SELL_ALL: 'Sell all',
  BUY_CUSTOM: 'Buy an amount',
  SELL_CUSTOM: 'Sell an amount',
  BUY_SUBMENU: 'More choices',
  SELL_SUBMENU: 'More choices',
  NEXT_PAGE: 'Next page',
  PREV_PAGE: 'Previous page',
  INFO: 'Read',
  CLOSE: 'Close',
  BACK: 'Back',
  OPEN_VIEW: 'Open',
}

interface Props {
  slot: DrawnSlotFragment
  symbol: string
  onAct?: (action: DrawnActionFragment) => void
}

/** A slot's tooltip, with a button for each of its clicks, since a keyboard or a phone cannot make them all. */
export function SlotDetails({ slot, symbol, onAct }: Props) {
  return (
    <section className="game-details" aria-label="Slot details">
      <div className="game-tooltip">
        {[slot.name, ...slot.lore].map((line, index) => (
          <RichText key={index} text={line} />
        ))}
      </div>
      {slot.actions.map((action) => (
        <button key={action.click} type="button" lang="en" className="game-action" disabled={!onAct} onClick={() => onAct?.(action)}>
          <span>
            {[actionNames[action.action], action.quantity, action.quote?.total && `for ${formatMoney(action.quote.total, symbol)}`]
              .filter(Boolean)
              .join(' ')}
            {onAct && action.quote?.refusal && <small dir="auto">{action.quote.refusal.message}</small>}
          </span>
          <kbd>{words(action.click)}</kbd>
        </button>
      ))}
    </section>
  )
}
