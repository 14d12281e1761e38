import { useDebounced } from '@/api/hooks'
import { useParam } from '@/shell/navigation'
import { Select, TextField, toInstant } from '@/ui'
import { Trades } from './Trades'

/** The trades of one shop, or else of all, under their filters. */
export function History({ shop }: { shop?: { key: string; state: { itemKeys: string[] } } }) {
  const [player, setPlayer] = useParam('player')
  const [item, setItem] = useParam('item')
  const [from, setFrom] = useParam('from')
  const [until, setUntil] = useParam('until')
  const filter = {
    shop: shop?.key,
    player: useDebounced(player) || null,
    item: item || null,
    from: toInstant(from) || null,
    until: toInstant(until) || null,
  }
  const items = [...new Set(['', ...(shop?.state.itemKeys ?? []), item])].map((key) => ({ value: key, label: key || 'All items' }))
  return (
    <>
      <div className="toolbar">
        <TextField label="Player" placeholder="Anyone" value={player} onChange={setPlayer} />
        {shop && <Select label="Item" value={item} onChange={setItem} options={items} />}
        <TextField label="From" type="datetime-local" value={from} onChange={setFrom} />
        <TextField label="Until" type="datetime-local" value={until} onChange={setUntil} />
      </div>
      <Trades filter={filter} />
    </>
  )
}
