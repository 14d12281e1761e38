import { pairUp, type Line, type Section } from '../Comparison'
import type { CatalogEntryFragment, ItemFilterFragment, ViewOutlineFragment } from './layers.generated'

const joined = (parts: (string | null | undefined | false)[]) => parts.filter(Boolean).join(' · ')

function itemsMatching({ category, rarity, tag }: ItemFilterFragment): string {
  const terms = [category && `category ${category.label}`, rarity && `rarity ${rarity.label}`, tag && `tag ${tag.label}`].filter(Boolean)
  return terms.length > 0 ? `Any item with ${terms.join(', ')}` : 'Any item'
}

function lootLine({
  count,
  entry,
  unit,
  filter,
  weight,
  dropsNothing,
}: ViewOutlineFragment['lootTables'][number]['lines'][number]): string {
  const drop = filter ? itemsMatching(filter) : (entry ?? unit)?.label
  return joined([drop && `${count} × ${drop}`, (dropsNothing || !drop) && 'Drops nothing', `Weight ${weight}`])
}

const parts: Record<string, (view: ViewOutlineFragment) => Line[]> = {
  'Difficulty ladder': (view) =>
    view.difficultyLadder.map(({ label, dc, successes, target, divide }) => ({
      key: label,
      label,
      detail: joined([
        dc !== null && `DC ${dc}`,
        successes !== null && `Successes ${successes}`,
        target !== null && `Target ${target}`,
        divide !== null && `÷ ${divide}`,
      ]),
    })),
  Fields: (view) =>
    view.sheet.fields.map((field) => ({
      ...field,
      detail:
        field.__typename === 'EnumField'
          ? joined(field.options.map(({ label }) => (label === field.defaultOption?.label ? `${label} (default)` : label)))
          : null,
    })),
  Currencies: (view) => view.currencies.map((currency) => ({ ...currency, detail: joined(currency.units.map((unit) => unit.label)) })),
  Sellers: (view) => view.market?.sellers.map((seller) => ({ ...seller, detail: seller.place?.label })) ?? [],
  'Not for sale': (view) => view.market?.unsold.map(({ filter }) => ({ key: itemsMatching(filter), label: itemsMatching(filter) })) ?? [],
  'Loot tables': (view) =>
    view.lootTables.map((table) => ({
      ...table,
      detail: [`Rolls ${table.rolls}`, ...table.lines.map(lootLine)].join('\n'),
    })),
  'Guidance for the game master': ({ gm }) => [
    { key: 'checks', label: gm.checkGuidance },
    ...(gm.worldGuidance ? [{ key: 'world', label: gm.worldGuidance }] : []),
  ],
  Abilities: (view) => view.sheet.abilities.map((ability) => ({ ...ability, detail: `${ability.min}–${ability.max}` })),
  Skills: (view) => view.sheet.skills.map((skill) => ({ ...skill, detail: skill.ability?.label })),
  Pools: (view) => view.sheet.pools,
  Conditions: (view) => view.sheet.conditions,
}

/** A view beside its base, part by part. The parts that layers can change come first. */
export function compareViews(base: ViewOutlineFragment, view: ViewOutlineFragment): Section[] {
  return Object.entries(parts).map(([title, lines]) => ({ title, pairs: pairUp(lines(base), lines(view)) }))
}

/** Entries as written, beside what the layers make of them. */
export function compareEntries(entries: CatalogEntryFragment[]): Section[] {
  const before = entries.map((entry) => ({ ...entry, detail: joined([entry.item?.basePrice?.text, entry.summary]) }))
  const after = entries
    .filter((entry) => !entry.isHidden)
    .map((entry) => ({ ...entry, detail: joined([entry.price?.text, !!entry.item?.unsoldBy.length && 'Not for sale', entry.summary]) }))
  return [{ title: '', pairs: pairUp(before, after) }]
}

/** Leaves out the sections without lines and, if asked, the lines without a change. */
export function narrow(sections: Section[], onlyChanges: boolean): Section[] {
  return sections
    .map(({ title, pairs }) => ({ title, pairs: pairs.filter((pair) => pair.change || !onlyChanges) }))
    .filter(({ pairs }) => pairs.length > 0)
}
