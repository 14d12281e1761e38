import { useParam } from '@/shell/navigation'
import { Select } from '@/ui'
import { PlayerField, SharedName, useTypedPlayer } from '../players/PlayerField'
import { useTimeRange } from './TimeRange'
import { Trades } from './Trades'

/** The trades of one shop, or else of all, under their filters. */
export function History({ shop }: { shop?: { key: string; state: { itemKeys: string[] } } }) {
  const [player, setPlayer] = useParam('player')
  const [item, setItem] = useParam('item')
  const search = useTypedPlayer(player)
  const { from, until, fields } = useTimeRange()
  const filter = { shop: shop?.key, player: search.keys[0] || null, item: item || null, from: from || null, until: until || null }
  const items = [...new Set(['', ...(shop?.state.itemKeys ?? []), item])].map((key) => ({ value: key, label: key || 'All items' }))
  return (
    <>
      <div className="toolbar">
        <PlayerField label="Player" value={player} onChange={setPlayer} search={search} />
        {shop && <Select label="Item" value={item} onChange={setItem} options={items} />}
        {fields}
      </div>
      {search.keys.length > 1 ? <SharedName search={search} onChoose={setPlayer} /> : <Trades filter={filter} />}
    </>
  )
}
