/** The files of a chosen folder that a compilation could read. */
export interface Folder {
  /** Differs each time that a folder is read. */
  id: number
  roots: string[]
  files: Map<string, Uint8Array>
  /** The keys of the settings that it seems to hold. */
  settings: string[]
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

const bytesOf = async (file: File) => new Uint8Array(await file.arrayBuffer())
const textOf = async ([, file]: Found) => decode(await bytesOf(file))

/** Paths are compared without case. A file whose name differs only in case is thus sent, and the server can name that mistake. */
const folded = (text: string) => text.normalize().toLowerCase()

/** A manifest's text without escapes, and with `/` in its paths. It is not parsed, since the server reports invalid JSON. */
function plainPaths(manifest: string): string {
  const unescape = (_: string, code?: string) => (code ? String.fromCharCode(parseInt(code, 16)) : '/')
  return folded(manifest.replace(/\\u([0-9a-f]{4})|\\[\\/]/gi, unescape).replaceAll('\\', '/'))
}

/** What a compilation could read of one package: its manifest, its settings, and the files that the manifest names. */
async function filesOf(manifest: Found, found: Found[]) {
  const folder = manifest[0].slice(0, -'package.json'.length)
  const within = (path: string) => (path.startsWith(folder) ? folded(path.slice(folder.length)) : '')
  const quoted = new Set(plainPaths(await textOf(manifest)).split('"'))
  const settings = found.filter(([path]) => /^settings\/.*\.json$/.test(within(path)))
  const sources = found.filter(([path]) => path.startsWith(folder) && quoted.has(within(path)))
  return { settings, all: [manifest, ...settings, ...sources] }
}

let foldersRead = 0

/** Keeps only what a compilation could read, so nothing else leaves the machine. */
async function read(found: Found[]): Promise<Folder> {
  const manifests = found.filter(([path]) => /^([^/]+\/){1,2}package\.json$/i.test(path))
  if (manifests.length === 0) throw new Error('Neither that folder nor one directly in it has a package.json. “lorekeep init” writes one.')
  const packages = await Promise.all(manifests.map((manifest) => filesOf(manifest, found)))
  const kept = packages.flatMap(({ all }) => all)
  const settings = await Promise.all(packages.flatMap(({ settings }) => settings).map(textOf))
  foldersRead++
  return {
    id: foldersRead,
    roots: [...new Set(manifests.map(([path]) => path.slice(0, path.indexOf('/'))))],
    files: new Map(await Promise.all(kept.map(async ([path, file]) => [path, await bytesOf(file)] as const))),
    settings: [...new Set(settings.flatMap((text) => /"settingId"\s*:\s*"([^"]+)"/i.exec(text)?.[1] ?? []))].sort(),
  }
}

export function decode(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8'
  return new TextDecoder(encoding).decode(bytes)
}

export function toBase64(bytes: Uint8Array): string {
  const chunk = 0x8000
  let binary = ''
  for (let start = 0; start < bytes.length; start += chunk) binary += String.fromCharCode(...bytes.subarray(start, start + chunk))
  return btoa(binary)
}
