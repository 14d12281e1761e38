import { Facts, formatCount, formatMoney, plural, Table } from '@/ui'
import { describeAmount, describeAmounts } from '../../economy/amounts'
import type { ItemContentsFragment, OddsFragment } from './stock.generated'

const percent = new Intl.NumberFormat('en', { style: 'percent', maximumSignificantDigits: 4 })

const describeGrant = (grant: ItemContentsFragment['grants'][number]) =>
  grant.lootTable ? `${plural(Number(grant.amount), 'roll')} of ${grant.name.plain}` : describeAmount(grant)

/** What a bundle, a recipe or a loot box gives and takes. It shows nothing for a plain product. */
export function Contents({ item: { grants, costs, lifetimeLimit } }: { item: ItemContentsFragment }) {
  const facts: [string, string][] = [
    ['Gives', grants.map(describeGrant).join(', ')],
    ['Also takes', describeAmounts(costs)],
    ['Lifetime limit', lifetimeLimit === null ? '' : `${formatCount(lifetimeLimit)} for each player`],
  ]
  const shown = facts.filter(([, value]) => value)
  const tables = new Map(grants.flatMap(({ lootTable }) => (lootTable ? [[lootTable.key, lootTable]] : [])))
  return (
    <>
      {shown.length > 0 && <Facts items={shown} />}
      {[...tables.values()].map((table) => (
        <Odds key={table.key} table={table} />
      ))}
    </>
  )
}

function describeOutcome({ itemKey, currencyKey, factKey, name, minAmount, maxAmount }: OddsFragment['outcomes'][number]): string {
  if (!itemKey && !currencyKey && !factKey) return 'Nothing'
  const most = describeAmount({ currencyKey, factKey, name, amount: maxAmount })
  return minAmount === maxAmount ? most : `${currencyKey ? formatMoney(minAmount) : minAmount} to ${most}`
}

function Odds({ table }: { table: OddsFragment }) {
  const rows = table.outcomes.map((outcome, index) => ({ ...outcome, index }))
  const withPity = { header: 'With pity', numeric: true, cell: (row: (typeof rows)[number]) => percent.format(row.longRunRate) }
  return (
    <div>
      <Table
        label={`Odds of ${table.name.plain}`}
        rows={rows}
        rowKey={(row) => String(row.index)}
        columns={[
          { header: 'One pick', cell: (row) => <bdi>{describeOutcome(row)}</bdi> },
          { header: 'Chance', numeric: true, cell: (row) => percent.format(row.probability) },
          ...(table.pity ? [withPity] : []),
        ]}
      />
      <p className="muted small">
        A roll of <bdi>{table.name.plain}</bdi> makes {table.rolls} {table.rolls === '1' ? 'pick' : 'picks'}.
        {table.pity && ` At least one in every ${table.pity.after} is tagged ${table.pity.tag}.`}
      </p>
    </div>
  )
}
