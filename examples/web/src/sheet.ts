import { graphql, mutate, newKey, query } from './client'
import { button, element, list, locale, row, section, text } from './dom'
import { sell } from './market'
import { playing } from './playing'

const Sheet = graphql(`
  query Sheet($id: ID!, $locale: Locale) {
    sheet(id: $id) {
      name
      view(locale: $locale) {
        appliedLayers {
          label
        }
        lootTables {
          key
          label
        }
        sheet {
          abilities {
            key
            label
          }
          skills {
            key
            label
          }
          pools {
            key
            label
          }
        }
      }
      evaluation {
        abilities {
          key
          score
        }
        skills {
          key
          modifier
        }
        pools {
          key
          value
          max
        }
      }
      bag {
        coins(locale: $locale) {
          quantity
          label
        }
        items(locale: $locale) {
          nodes {
            reference
            quantity
            label
          }
        }
      }
    }
  }
`)

const BagLoot = graphql(`
  mutation BagLoot($input: BagLootInput!) {
    bagLoot(input: $input) {
      changes {
        quantity
        label
      }
      userErrors {
        message
      }
    }
  }
`)

async function loot(table: string) {
  const { changes } = (await mutate(BagLoot, { input: { sheet: playing.sheet, table, locale: locale(), idempotencyKey: newKey() } }))
    .bagLoot
  return `Found: ${changes.map(({ quantity, label }) => `${quantity} ${label}`).join(', ') || 'nothing'}`
}

/** The values of a sheet come from its evaluation, and their labels from the ruleset's view, under the same keys. */
const labelOf = (terms: { key: string; label: string }[], key: string) => terms.find((term) => term.key === key)?.label ?? key

export const drawSheet = section('sheet', async () => {
  const sheet = playing.sheet ? (await query(Sheet, { id: playing.sheet, locale: locale() })).sheet : null
  if (!sheet?.view || !sheet.evaluation || !sheet.bag) return [element('h2', {}, 'Sheet'), 'Start a run to get a character.']
  const { view, evaluation, bag } = sheet
  return [
    element('h2', {}, 'Sheet: ', text(sheet.name ?? '')),
    element('p', {}, 'Layers of this run: ', text(view.appliedLayers.map(({ label }) => label).join(', ') || 'none')),
    list('Scores', [
      ...evaluation.abilities.map(({ key, score }) => row(labelOf(view.sheet.abilities, key), score)),
      ...evaluation.skills.map(({ key, modifier }) => row(labelOf(view.sheet.skills, key), modifier)),
      ...evaluation.pools.map(({ key, value, max }) => row(labelOf(view.sheet.pools, key), `${value} / ${max}`)),
    ]),
    list('Bag', [
      ...bag.coins.map(({ label, quantity }) => row(label, quantity)),
      ...bag.items.nodes.map(({ reference, label, quantity }) =>
        row(
          label,
          quantity,
          button(`sell ${reference}`, 'Sell', () => sell(reference)),
        ),
      ),
    ]),
    element(
      'p',
      { className: 'buttons' },
      ...view.lootTables.map(({ key, label }) => button(`loot ${key}`, `Search: ${label}`, () => loot(key))),
    ),
  ]
})
