import { readPulledReleases } from './lock'

/** A chosen folder, without its hidden files. The server says which of the files it needs. */
export interface Folder {
  /** Differs each time that a folder is read. */
  id: number
  roots: string[]
  files: Map<string, File>
  /** The keys of the settings that it seems to hold. */
  settings: string[]
  /** For each setting, the releases whose edits “lorekeep pull” has written into it. */
  pulledReleases: Map<string, number[]>
  /** False if neither it nor a folder directly in it has a package.json. Then it is one root. */
  hasManifest: boolean
}

type Found = [path: string, file: File]

const isSkipped = (name: string) => name.startsWith('.') || name === 'node_modules'

async function walk(entry: FileSystemEntry): Promise<Found[]> {
  if (entry.isFile)
    return [[entry.fullPath.slice(1), await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))]]
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  const found: Found[] = []
  // A reader gives its entries in batches, and an empty one at the end.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))
    if (batch.length === 0) return found
    found.push(...(await Promise.all(batch.filter(({ name }) => !isSkipped(name)).map(walk))).flat())
  }
}

export async function readDropped(items: DataTransferItemList): Promise<Folder> {
  const folders = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []).filter((entry) => entry.isDirectory)
  if (folders.length === 0) throw new Error('Drop the folder itself, not the files in it.')
  return read((await Promise.all(folders.map(walk))).flat())
}

export function readPicked(files: FileList): Promise<Folder> {
  return read(
    [...files].map((file): Found => [file.webkitRelativePath, file]).filter(([path]) => !path.split('/').slice(1).some(isSkipped)),
  )
}

/** Returns a folder of one root with more files in it, whose paths start at that root. */
export function withFiles(folder: Folder, files: { path: string; text: string }[]): Promise<Folder> {
  return read([...folder.files, ...files.map(({ path, text }): Found => [`${folder.roots[0]}/${path}`, new File([text], path)])])
}

export const textOf = async (file: File) => decode(new Uint8Array(await file.arrayBuffer()))

let foldersRead = 0

async function read(found: Found[]): Promise<Folder> {
  const manifests = found.filter(([path]) => /^([^/]+\/){1,2}package\.json$/i.test(path))
  const roots = [...new Set((manifests.length > 0 ? manifests : found).map(([path]) => path.slice(0, path.indexOf('/'))))]
  if (roots.length === 0) throw new Error('That folder is empty. “lorekeep init” writes a small game into it.')
  if (manifests.length === 0 && roots.length > 1) throw new Error('None of those folders has a package.json. Drop one of them alone.')
  const settingFolders = manifests.map(([path]) => path.toLowerCase().replace(/package\.json$/, 'settings/'))
  const isSetting = (path: string) => path.endsWith('.json') && settingFolders.some((folder) => path.startsWith(folder))
  const settings = await Promise.all(found.filter(([path]) => isSetting(path.toLowerCase())).map(([, file]) => textOf(file)))
  const pulledReleases = await readPulledReleases(found)
  foldersRead++
  return {
    id: foldersRead,
    roots,
    pulledReleases,
    hasManifest: manifests.length > 0,
    files: new Map(found),
    settings: [...new Set(settings.flatMap((text) => /"settingId"\s*:\s*"([^"]+)"/i.exec(text)?.[1] ?? []))].sort(),
  }
}

function decode(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8'
  return new TextDecoder(encoding).decode(bytes)
}

export const readBase64 = async (file: File) => toBase64(new Uint8Array(await file.arrayBuffer()))

function toBase64(bytes: Uint8Array): string {
  const chunk = 0x8000
  let binary = ''
  for (let start = 0; start < bytes.length; start += chunk) binary += String.fromCharCode(...bytes.subarray(start, start + chunk))
  return btoa(binary)
}
