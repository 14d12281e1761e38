import { isObject, type Json, type JsonObject } from '@/api/json'
import type { Line } from '../Comparison'

const objectsOf = (value: Json | undefined) => (Array.isArray(value) ? value.filter(isObject) : [])
const textOf = (value: Json | undefined) => (typeof value === 'string' ? value : '')

const renamed: Record<string, [group: string, value: Json]> = {
  ability: ['abilities', 3],
  skill: ['bonuses', 2],
  save: ['bonuses', 2],
  field: ['fields', 1],
}

/** Makes up a sheet in the ruleset's oldest layout, with something for its steps to move. */
export function sampleSheet(ruleset: Json, layout: number): { document: JsonObject; live: JsonObject } {
  const migrations = objectsOf(isObject(ruleset) && isObject(ruleset.sheet) ? ruleset.sheet.migrations : null)
  const [oldest] = migrations.sort((a, b) => Number(a.from) - Number(b.from))
  const build: Record<string, JsonObject> = {}
  const live: Record<string, JsonObject> = {}
  const put = (into: typeof build, group: string, key: Json | undefined, value: Json) =>
    (into[group] = { ...into[group], [textOf(key)]: value })

  for (const step of objectsOf(oldest?.steps)) {
    const rename = renamed[textOf(step.rename)]
    if (rename) put(build, rename[0], step.from, rename[1])
    if (step.routeLive === 'pool') put(live, 'pools', step.from, { value: 2 })
    if (step.routeLive === 'track') put(live, 'tracks', step.from, 2)
    if (step.route) {
      const words = objectsOf(step.cases)[0]?.words
      put(build, 'fields', step.by, Array.isArray(words) ? textOf(words[0]) : '')
      put(build, 'fields', step.route, 7)
    }
  }
  return { document: { v: oldest?.from ?? layout, build }, live }
}

/** Every value of a document, under its path. */
export function valueLines(value: Json, path: string[] = []): Line[] {
  if (typeof value === 'object' && value !== null) return Object.entries(value).flatMap(([key, inner]) => valueLines(inner, [...path, key]))
  return [{ key: JSON.stringify(path), label: `${path.join('.')} = ${JSON.stringify(value)}` }]
}
