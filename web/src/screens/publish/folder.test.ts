import { expect, test } from 'vitest'
import { readPicked, withFiles } from './folder'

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

test('a folder without a manifest becomes a package with the files that init plans', async () => {
  const folder = await readPicked(picked({ 'game/spells.csv': 'id' }))
  expect(folder).toMatchObject({ roots: ['game'], hasManifest: false })
  const planned = [
    { path: 'package.json', text: '{}' },
    { path: 'settings/default.json', text: '{"settingId": "default"}' },
  ]
  expect(await withFiles(folder, planned)).toMatchObject({ roots: ['game'], hasManifest: true, settings: ['default'] })
})

test('a folder tells which releases were pulled into it', async () => {
  const files = { 'game/package.json': '{}', 'game/lorekeep.lock': '{"version": 1, "pulled": {"orbs": {"live": 4, "staging": 7}}}' }
  expect((await readPicked(picked(files))).pulledReleases.get('orbs')).toEqual([4, 7])
  await expect(readPicked(picked({ ...files, 'game/lorekeep.lock': '<<<<<<< HEAD' }))).rejects.toThrow('lorekeep.lock cannot be read')
})
