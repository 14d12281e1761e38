import { sha256 } from '@noble/hashes/sha2.js'
import { bytesToHex } from '@noble/hashes/utils.js'
import { fetchOk } from '@/api/client'
import type { RevisionPublishInput } from '@/api/schema.generated'
import { readBase64, type Folder } from './folder'

export interface Progress {
  sentBytes: number
  totalBytes: number
}

interface Answer {
  settingKey: string | null
  missingFiles: string[]
}

interface Options {
  signal?: AbortSignal
  onProgress?: (progress: Progress) => void
}

/** The server asks for manifests and settings first, and then for what they name, each time for hashes before bytes. */
const maxRounds = 10
/** A larger body takes one of the server's few places for large uploads, by default. */
const largeBytes = 1 << 20
const parallelUploads = 4

/** What the server has asked for so far, of one folder. No other file is read, and only its name leaves the machine. */
export class Upload {
  private readonly hashes = new Map<string, string>()
  /** The files that go into the request itself, because the server needs them to tell the setting. In base64. */
  private readonly inline = new Map<string, string>()

  constructor(private readonly folder: Folder) {}

  /** The fields of a publication that name the files. */
  input(): Pick<RevisionPublishInput, 'files' | 'storedFiles' | 'roots'> {
    return {
      roots: this.folder.roots,
      files: [...this.inline].map(([path, base64]) => ({ path, base64 })),
      storedFiles: [...this.folder.files.keys()]
        .filter((path) => !this.inline.has(path))
        .map((path) => ({ path, sha256: this.hashes.get(path) })),
    }
  }

  /** Sends a publication until the server lacks nothing, and returns the last answer. */
  async complete<Result extends Answer>(send: () => Promise<Result>, options: Options = {}): Promise<Result> {
    for (let round = 1; ; round++) {
      const answer = await send()
      if (answer.missingFiles.length === 0 || round === maxRounds) return answer
      await this.supply(answer, options)
    }
  }

  private async supply({ settingKey, missingFiles }: Answer, options: Options) {
    const unhashed = missingFiles.filter((path) => !this.hashes.has(path))
    if (settingKey === null) {
      for (const path of missingFiles) this.inline.set(path, await this.read(path, readBase64))
    } else if (unhashed.length > 0) {
      for (const path of unhashed) this.hashes.set(path, await this.read(path, hash))
    } else {
      await this.send(settingKey, missingFiles, options)
    }
  }

  private async send(setting: string, paths: string[], { signal, onProgress }: Options) {
    const totalBytes = paths.reduce((sum, path) => sum + this.file(path).size, 0)
    let sentBytes = 0
    onProgress?.({ sentBytes, totalBytes })
    const sendAll = async (queue: string[]) => {
      for (let path = queue.pop(); path !== undefined; path = queue.pop()) {
        // A file that has changed cannot be read, which fetch would report as a lost connection.
        await this.read(path, (file) => file.slice(0, 1).arrayBuffer())
        await fetchOk(blobAddress(setting, this.hashes.get(path) ?? ''), { method: 'PUT', body: this.file(path), signal })
        sentBytes += this.file(path).size
        onProgress?.({ sentBytes, totalBytes })
      }
    }
    const large = paths.filter((path) => this.file(path).size > largeBytes)
    const small = paths.filter((path) => this.file(path).size <= largeBytes)
    await Promise.all([sendAll(large), ...Array.from({ length: parallelUploads }, () => sendAll(small))])
  }

  private file(path: string): File {
    const file = this.folder.files.get(path)
    if (!file) throw new Error(`The server asked for ${path}, which is not in the folder.`)
    return file
  }

  private read<Result>(path: string, readFile: (file: File) => Promise<Result>): Promise<Result> {
    return readFile(this.file(path)).catch(() => {
      throw new Error(`${path} cannot be read, or has changed since you chose the folder. Drop the folder again.`)
    })
  }
}

export const blobAddress = (setting: string, sha256: string) => `/blobs/${encodeURIComponent(setting)}/${sha256}`

/** crypto.subtle is missing on plain HTTP, and cannot hash a stream. */
export async function hash(file: File): Promise<string> {
  const sum = sha256.create()
  const reader = file.stream().getReader()
  for (let part = await reader.read(); !part.done; part = await reader.read()) sum.update(part.value)
  return bytesToHex(sum.digest())
}
