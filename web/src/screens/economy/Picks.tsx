import { Badge, Card, plural, Table } from '@/ui'
import { describeAmount } from './amounts'
import type { RolledPickFragment } from './economy.generated'

function describePick({ itemKey, currencyKey, factKey, nestedTableKey, amount }: RolledPickFragment): string {
  const key = itemKey ?? currencyKey ?? factKey
  if (key) return describeAmount({ currencyKey, factKey, amount, name: { plain: key } })
  return nestedTableKey ? `Rolls ${nestedTableKey}` : 'Nothing'
}

/** What rolls of loot tables chose, in order. It shows nothing if there were none. */
export function Picks({ title, picks }: { title: string; picks: RolledPickFragment[] }) {
  if (picks.length === 0) return null
  return (
    <Card title={title} flush>
      <Table
        label={title}
        rows={picks.map((pick, index) => ({ ...pick, index }))}
        rowKey={(pick) => String(pick.index)}
        columns={[
          { header: 'Table', cell: (pick) => <span className="key">{pick.tableKey}</span> },
          {
            header: 'Gave',
            cell: (pick) => (
              <span className="row">
                {describePick(pick)}
                {pick.tag && <Badge tone="accent">{pick.tag}</Badge>}
                {pick.byPity && <Badge>By pity</Badge>}
              </span>
            ),
          },
          {
            header: 'Pity count',
            numeric: true,
            cell: ({ pityCount }) => (pityCount === null ? '—' : plural(pityCount, 'miss', 'misses')),
          },
        ]}
      />
    </Card>
  )
}
