import { useState } from 'react'
import { useIdempotent, useMutation, useQuery, useSubscription, useThrottledRefetch } from '@/api/hooks'
import type { MenuClickInput, TradeSide } from '@/api/schema.generated'
import { useWorld } from '@/shell/world'
import { InventoryWatchDocument, WalletWatchDocument } from '../../players/players.generated'
import { StockWatchDocument } from '../stock/stock.generated'
import {
  MenuClickDocument,
  ShopMenuDocument,
  type DrawnMenuFragment,
  type MenuClickMutation,
  type StyledTextFragment,
} from './menu.generated'

export type Press = Omit<MenuClickInput, 'ticket' | 'idempotencyKey'>

/** Keeps a trade from being made at a worse total than the one that the player saw. */
export const boundOf = (side: TradeSide, total: string | null) => (side === 'SELL' ? { minTotal: total } : { maxTotal: total })

interface MenuPage {
  shop: string
  page: number
  view?: string | null
  item?: string | null
}

const unstyled = { color: null, bold: false, italic: false, underlined: false, strikethrough: false, obfuscated: false }

/** A shop's menu as one player sees it. It follows their clicks, and is drawn again when the stock, the prices or their holdings change. */
export function useMenu(shop: string, player: string | null, locale: string | null) {
  const world = useWorld()
  const [shown, setShown] = useState<MenuPage>({ shop, page: 0 })
  const [closed, setClosed] = useState(false)
  const [messages, setMessages] = useState<StyledTextFragment[]>([])
  // The menu that a click returned is shown until the query has answered again.
  const [answered, setAnswered] = useState<{ menu: DrawnMenuFragment | null; replaces: unknown }>()
  // Only a click's answer has the dialog, so it is kept apart from the redrawn menu.
  const [menuWithDialog, setMenuWithDialog] = useState<MenuClickMutation['menuClick']['menu']>(null)

  // Changes to facts are not announced.
  const query = useQuery(ShopMenuDocument, { ...world, ...shown, player, hasPlayer: player !== null, locale }, { pollInterval: 10_000 })
  const redraw = useThrottledRefetch(query, 300)
  useSubscription(StockWatchDocument, { ...world, shop: shown.shop, player }, redraw)
  useSubscription(WalletWatchDocument, player === null ? null : { ...world, player }, redraw)
  useSubscription(InventoryWatchDocument, player === null ? null : { ...world, player }, redraw)

  const click = useMutation(MenuClickDocument)
  const sendOnce = useIdempotent()
  async function press(from: DrawnMenuFragment, how: Press) {
    const input = { ticket: from.ticket, ...how }
    const answer = (await sendOnce(input, (idempotencyKey) => click.run({ input: { ...input, idempotencyKey } })))?.menuClick
    if (!answer) return
    const { menu, userErrors } = answer
    const refusals = userErrors.map(({ message }) => ({ plain: message, spans: [{ ...unstyled, text: message }] }))
    setMessages(answer.messages.length > 0 ? answer.messages : refusals)
    setMenuWithDialog(menu?.dialog ? menu : null)
    setAnswered({ menu, replaces: query.data })
    setClosed(!menu)
    setShown(menu ? { shop: menu.shop.key, page: menu.page, view: menu.view, item: menu.selectedItem?.key } : { shop, page: 0 })
    click.reset()
  }
  const menu = (answered?.replaces === query.data && answered?.menu) || query.data?.setting?.shop?.menu
  return {
    query,
    menu,
    press,
    pending: click.pending,
    error: click.error,
    messages,
    menuWithDialog,
    dismiss: () => setMenuWithDialog(null),
    closed,
    reopen: () => setClosed(false),
  }
}
