import type { Server } from './server'

/** The layout of a ruleset's sheets. The second moves the field `toll` to `fare`. */
export function layout(version: 1 | 2) {
  const field = (id: string) => ({ id, label: id, type: 'text', maxLength: 100 })
  if (version === 1) return { version, fields: [field('toll')] }
  return { version, fields: [field('fare')], migrations: [{ from: 1, steps: [{ rename: 'field', from: 'toll', to: 'fare' }] }] }
}

/** Stores a sheet in the first layout for ann, and one for bob that is so large that migrating it passes the size limit. */
export async function storeSheets(server: Server, setting: string, ruleset: string) {
  const longest = 'x'.repeat(4000)
  const notes = Object.fromEntries(Array.from({ length: 15 }, (_, index) => [`note${index}`, longest]))
  for (const [player, fields] of Object.entries({ ann: { toll: 'two obols' }, bob: { toll: longest, ...notes } })) {
    const { sheetCreate } = await server.call<{ sheetCreate: { userErrors: { message: string }[] } }>(
      'mutation ($input: SheetCreateInput!) { sheetCreate(input: $input) { userErrors { message } } }',
      { input: { setting, player, ruleset, idempotencyKey: ruleset, document: { v: 1, build: { fields } } } },
    )
    if (sheetCreate.userErrors[0]) throw new Error(sheetCreate.userErrors[0].message)
  }
}
