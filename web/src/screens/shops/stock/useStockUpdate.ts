import { useState } from 'react'
import { ok, useIdempotent, useMutation } from '@/api/hooks'
import type { StockChangeInput } from '@/api/schema.generated'
import { StockUpdateDocument } from './stock.generated'

/** Whose stock, in which shop. */
export interface StockTarget {
  setting: string
  channel: string
  shop: string
  player: string | null
}

/**
 * Changes stocks, once however often it is retried. After a conflict it sends no `expectedStock`:
 * the operator has been told, and the stock of a busy shop would never hold still.
 */
export function useStockUpdate({ player, ...shop }: StockTarget) {
  const { run, pending, error } = useMutation(StockUpdateDocument)
  const sendOnce = useIdempotent()
  const [overwrites, setOverwrites] = useState(false)

  /** Returns whether the changes were saved. */
  async function save(wanted: StockChangeInput[], reason = ''): Promise<boolean> {
    const changes = wanted.map((change) => ({ ...change, player, expectedStock: overwrites ? undefined : change.expectedStock }))
    const answer = await sendOnce(changes, (idempotencyKey) => run({ input: { ...shop, changes, reason, idempotencyKey } }))
    if (answer?.shopStockUpdate.userErrors[0]?.code === 'STOCK_CONFLICT') setOverwrites(true)
    return ok(answer)
  }
  const conflict = error?.code === 'STOCK_CONFLICT'
  return { save, pending, overwrites, conflict, error: conflict ? undefined : error }
}
