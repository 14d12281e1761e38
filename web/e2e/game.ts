import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Server } from './server'

/** The files of a game with the kind `spells`, and any other kinds given. */
export function game(setting: string, spells: object | string, others: Record<string, object> = {}): Record<string, string> {
  const content = ['spells', ...Object.keys(others)].map((kind) => ({ kind, sourcePath: `${kind}.json`, artifactPath: `${kind}/all.json` }))
  return {
    'package.json': JSON.stringify({ schemaVersion: 1, packageId: 'base', version: '1.0.0', content }),
    'settings/game.json': JSON.stringify({ schemaVersion: 1, settingId: setting, packages: [{ packageId: 'base', versionRange: '^1.0' }] }),
    'spells.json': typeof spells === 'string' ? spells : JSON.stringify(spells, null, 2),
    ...Object.fromEntries(Object.entries(others).map(([kind, definitions]) => [`${kind}.json`, JSON.stringify(definitions)])),
  }
}

/** The same files, with other fields in the setting's own. */
export function withSetting(files: Record<string, string>, fields: object, path = 'settings/game.json'): Record<string, string> {
  return { ...files, [path]: JSON.stringify({ ...(JSON.parse(files['settings/game.json'] ?? '') as object), ...fields }) }
}

export function writeFolder(folder: string, files: Record<string, string>): string {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
  return folder
}

export async function publish(server: Server, files: Record<string, string>, channel = 'live', note = '') {
  const { revisionPublish } = await server.call<{ revisionPublish: { userErrors: { message: string }[] } }>(
    'mutation ($input: RevisionPublishInput!) { revisionPublish(input: $input) { userErrors { message } } }',
    { input: { channel, note, files: Object.entries(files).map(([path, text]) => ({ path, text })) } },
  )
  if (revisionPublish.userErrors[0]) throw new Error(revisionPublish.userErrors[0].message)
}
