import type { AddressFragment } from './translations.generated'

/** A translation that one field edits: the one that a text's places share, or the override of one place. */
export interface Entry {
  source: string
  /** What readers get. */
  text: string
  /** What the language's own files hold for it. */
  ownText: string | null
  /** Null for a stale translation. */
  place: AddressFragment | null
  onlyHere: boolean
  /** For the override of a list, what joins its texts. */
  separator?: string | null
}

/** Saves translations into one language, in a draft or in the library. */
export interface Editor {
  /** An empty text deletes the translation. */
  save: (entry: Entry, text: string) => void
  /** What this tab has typed for an entry, if the server's last answer lacks it. */
  typed: (entry: Entry) => string | undefined
  canOverride: boolean
  canDeleteStale: boolean
}

const tokensOf = (text: string) => new Set(text.match(/\{\w[\w.:-]*\}/g))

/** Says how a translation's {tokens} differ from its source's, as the server will. It is empty if they do not. */
export function tokenFaults(source: string, text: string): string {
  if (text.trim() === '') return ''
  const [wanted, found] = [tokensOf(source), tokensOf(text)]
  const lost = [...wanted].filter((token) => !found.has(token)).map((token) => `loses ${token}`)
  const invented = [...found].filter((token) => !wanted.has(token)).map((token) => `invents ${token}`)
  return [...lost, ...invented].join(', ')
}
