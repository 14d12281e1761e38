import { graphql, query, setting, token } from './client'
import { button, element, list, locale, row, section, text } from './dom'
import { startRun } from './run'

const Ruleset = graphql(`
  query Ruleset($setting: String!, $layers: [String!]!, $locale: Locale) {
    setting(key: $setting) {
      revision {
        ruleset(key: "tidewrack") {
          checkLayers(layers: $layers, locale: $locale) {
            toggles {
              layer {
                key
                label
                summary
              }
              isDisabled
            }
          }
          view(layers: $layers, locale: $locale) {
            name
            difficultyLadder {
              label
              dc
            }
            currencies {
              key
              label
              units {
                label
              }
            }
            sheet {
              version
            }
          }
        }
      }
    }
  }
`)

const chosen = new Set<string>()

function choose(layer: string) {
  if (!chosen.delete(layer)) chosen.add(layer)
  void drawRuleset()
}

/** The ruleset under the chosen layers. The server says which layers conflict, and needs no token for any of this. */
export const drawRuleset = section('ruleset', async () => {
  const layers = [...chosen]
  const ruleset = (await query(Ruleset, { setting, layers, locale: locale() })).setting?.revision?.ruleset
  if (!ruleset) return []
  const { view, checkLayers } = ruleset
  const toggles = checkLayers.toggles.map(({ layer, isDisabled }) => {
    const box = element('input', {
      id: `layer ${layer.key}`,
      type: 'checkbox',
      checked: chosen.has(layer.key),
      disabled: isDisabled,
      onchange: () => choose(layer.key),
    })
    return row(element('label', {}, box, ' ', text(layer.label), element('small', {}, text(layer.summary ?? ''))))
  })
  const start = button('start', 'Start a run with these layers', () => startRun([...chosen], view.sheet.version))
  return [
    element('h2', {}, 'Ruleset: ', text(view.name)),
    list('Layers', toggles),
    list(
      'Difficulties',
      view.difficultyLadder.map(({ label, dc }) => row(label, dc ?? '')),
    ),
    list(
      'Coins',
      view.currencies.map(({ label, units }) => row(label, units.map((unit) => unit.label).join(', '))),
    ),
    element('p', {}, token ? start : ''),
  ]
})
