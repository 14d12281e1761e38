import { pairUp, type Line, type Section } from '../Comparison'
import type { CatalogEntryFragment, ViewOutlineFragment } from './layers.generated'

const joined = (parts: (string | null | undefined | false)[]) => parts.filter(Boolean).join(' · ')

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
  'Loot tables': (view) =>
    view.lootTables.map((table) => ({
      ...table,
      detail: joined(table.lines.map(({ count, entry, unit }) => `${count} × ${(entry ?? unit)?.label ?? '…'}`)),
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

export function entryLines(entries: CatalogEntryFragment[] = []): Line[] {
  return entries
    .filter((entry) => !entry.isHidden)
    .map((entry) => ({ ...entry, detail: joined([entry.price?.text, !!entry.item?.unsoldBy.length && 'Not for sale', entry.summary]) }))
}

/** Leaves out the sections without lines and, if asked, the lines without a change. */
export function narrow(sections: Section[], onlyChanges: boolean): Section[] {
  return sections
    .map(({ title, pairs }) => ({ title, pairs: pairs.filter((pair) => pair.change || !onlyChanges) }))
    .filter(({ pairs }) => pairs.length > 0)
}
