import { expect, test } from 'vitest'
import { readPicked } from './folder'

function picked(files: Record<string, string>): FileList {
  return Object.entries(files).map(([path, text]) =>
    Object.assign(new File([text], path), { webkitRelativePath: path }),
  ) as unknown as FileList
}

test('a folder lists its files and settings, without hidden files', async () => {
  const folder = await readPicked(
    picked({
      'game/core/package.json': String.raw`{"sources": ["Data\\spells.json"]}`,
      'game/core/data/spells.json': '{}',
      'game/core/data/notes.json': '{}',
      'game/core/settings/orbs.json': '{"settingId": "orbs"}',
      'game/.git/package.json': '{}',
    }),
  )
  expect([...folder.files.keys()].sort()).toEqual([
    'game/core/data/notes.json',
    'game/core/data/spells.json',
    'game/core/package.json',
    'game/core/settings/orbs.json',
  ])
  expect(folder).toMatchObject({ roots: ['game'], settings: ['orbs'] })
})

test('a folder without a manifest is refused with a message that names the file', async () => {
  await expect(readPicked(picked({ 'game/spells.json': '{}' }))).rejects.toThrow('package.json')
})
