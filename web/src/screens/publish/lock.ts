const lockName = 'lorekeep.lock'

/** The file in which “lorekeep pull” records how far a folder has been pulled. */
interface Lock {
  /** The number of the last release that was pulled, by setting and then by channel. */
  pulled?: Record<string, Record<string, number>>
}

/** Returns the pulled release numbers of each setting, from the lock file at the top of the chosen folder. */
export async function readPulledReleases(files: [path: string, file: File][]): Promise<Map<string, number[]>> {
  const file = files.find(([path]) => path.slice(path.indexOf('/') + 1) === lockName)?.[1]
  if (!file) return new Map()
  try {
    const { pulled = {} } = JSON.parse(await file.text()) as Lock
    return new Map(Object.entries(pulled).map(([setting, channels]) => [setting, Object.values(channels)]))
  } catch {
    throw new Error(`${lockName} cannot be read. After a merge conflict in it, keep the higher number of each channel.`)
  }
}
