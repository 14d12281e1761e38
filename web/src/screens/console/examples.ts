import { getNamedType, isLeafType, isObjectType, type GraphQLField, type GraphQLSchema } from 'graphql'
import type { World } from '@/shell/world'

interface Example {
  name: string
  query: string
}

function within({ setting, channel }: World, name: string, selection: string): string {
  const body = selection.trim().replace(/^/gm, '    ')
  return `query ${name} {\n  setting(key: ${JSON.stringify(setting)}, channel: ${JSON.stringify(channel)}) {\n${body}\n  }\n}\n`
}

const overview = `query Settings {
  settings {
    nodes {
      key
      displayName
      revision {
        hash
        kinds { key definitionCount }
      }
    }
  }
}
`

const definitions = `
revision {
  definitions(search: "a", first: 5) {
    totalCount
    nodes { kind key name body }
    pageInfo { hasNextPage endCursor }
  }
}`

const history = `
releases(first: 10) {
  nodes {
    releasedAt
    actor
    note
    revision { hash }
  }
}`

const coverage = `
revision {
  translationCoverages {
    locale
    translatedCount
    missingCount
  }
}`

const storefronts = `
shops(first: 3) {
  nodes {
    title { plain }
    items(first: 10) {
      nodes {
        name { plain }
        state { stock listBuyPrice }
      }
    }
  }
}`

/** Examples for the main schema. None of them changes anything. */
export function mainExamples(world: World | undefined): Example[] {
  const general = [
    { name: 'Settings and their kinds', query: overview },
    { name: 'Who am I?', query: 'query Viewer {\n  viewer {\n    apiKey { name role settings }\n  }\n}\n' },
  ]
  if (!world) return general
  const address = `setting: ${JSON.stringify(world.setting)}, channel: ${JSON.stringify(world.channel)}`
  return [
    ...general,
    { name: 'Search definitions', query: within(world, 'Search', definitions) },
    { name: 'Release history', query: within(world, 'History', history) },
    { name: 'Translation coverage', query: within(world, 'Coverage', coverage) },
    { name: 'Shops and their stock', query: within(world, 'Shops', storefronts) },
    { name: 'Watch releases', query: `subscription Releases {\n  released(${address}) {\n    releasedAt\n    revision { hash }\n  }\n}\n` },
  ]
}

function fieldsOf(field: GraphQLField<unknown, unknown> | undefined) {
  const type = field && getNamedType(field.type)
  return isObjectType(type) ? Object.values(type.getFields()) : []
}

/** An example for each connection of a typed schema, which differs from game to game. */
export function typedExamples(schema: GraphQLSchema): Example[] {
  return Object.values(schema.getQueryType()?.getFields() ?? {}).flatMap((root) => {
    const nodes = fieldsOf(root).find(({ name }) => name === 'nodes')
    if (!nodes) return []
    const leaves = fieldsOf(nodes).filter(({ name, type }) => !name.startsWith('_') && isLeafType(getNamedType(type)))
    const selection = leaves.length > 0 ? leaves.slice(0, 6).map(({ name }) => name) : ['__typename']
    return {
      name: `List ${root.name}`,
      query: `{\n  ${root.name}(first: 10) {\n    totalCount\n    nodes {\n      ${selection.join('\n      ')}\n    }\n  }\n}\n`,
    }
  })
}
