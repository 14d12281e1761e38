import { asApiError, request } from '@/api/client'
import { credential } from '@/api/credential'
import { refreshTopics } from '@/api/queryClient'
import { Store } from '@/api/store'
import { EditRulesetTranslationDocument } from './library.generated'

/** A translation that a person has typed for a ruleset of the library. */
export interface Typed {
  ruleset: string
  version: number
  locale: string
  source: string
  text: string
  /** The translation that they saw. */
  expected: string
  /** Why the server has refused it. With a clash, `current` is the translation that it has. */
  refusal?: { message: string; current?: string }
}

interface State {
  /** What the server has not accepted yet, oldest first. It is kept in `sessionStorage`, so it survives a reload. */
  waiting: Typed[]
  /** What the server has accepted since the texts on screen were read. */
  saved: Typed[]
  /** Whether the last request got no answer, and will be sent again. */
  retrying: boolean
}

const storageName = 'lorekeep.unsaved.library'
const retryDelay = 2000
const retriedCodes = ['UNREACHABLE', 'UNAVAILABLE', 'RATE_LIMITED']

const stored = (): State => ({ waiting: JSON.parse(sessionStorage.getItem(storageName) ?? '[]') as Typed[], saved: [], retrying: false })

export const outbox = new Store(stored())
let sending: Typed | undefined

// The next key must not send what the last one has typed.
credential.subscribe(() => update({ waiting: [], saved: [], retrying: false }))

// A closed tab loses its storage.
addEventListener('beforeunload', (event) => {
  if (outbox.get().waiting.length > 0) event.preventDefault()
})

function update(changed: Partial<State>) {
  outbox.set({ ...outbox.get(), ...changed })
  if (changed.waiting?.length === 0) sessionStorage.removeItem(storageName)
  else if (changed.waiting) sessionStorage.setItem(storageName, JSON.stringify(changed.waiting))
}

function replace(old: Typed, ...replacements: Typed[]) {
  update({ waiting: outbox.get().waiting.flatMap((typed) => (typed === old ? replacements : [typed])) })
}

export function isSameText(a: Omit<Typed, 'text' | 'expected'>, b: Typed): boolean {
  return a.ruleset === b.ruleset && a.version === b.version && a.locale === b.locale && a.source === b.source
}

/** Saves a translation. It takes the place of a refused one for the same text. */
export function save(typed: Typed) {
  const refused = outbox.get().waiting.find((other) => other.refusal && isSameText(typed, other))
  if (refused) replace(refused, { ...typed, expected: refused.expected })
  else update({ waiting: [...outbox.get().waiting, typed] })
  void flush()
}

/** Sends a refused translation again, to replace the one that the refusal has shown. */
export function insist(refused: Typed) {
  replace(refused, { ...refused, expected: refused.refusal?.current ?? refused.expected, refusal: undefined })
  void flush()
}

export function drop(refused: Typed) {
  replace(refused)
}

/** Call it when the texts on screen have been read again. */
export function forgetSaved() {
  if (outbox.get().saved.length > 0) update({ saved: [] })
}

/** Sends what is waiting, one request at a time. */
export async function flush() {
  const next = outbox.get().waiting.find(({ refusal }) => !refusal)
  if (sending || !next) return
  sending = next
  const answered = await send(next)
  sending = undefined
  update({ retrying: !answered })
  setTimeout(() => void flush(), answered ? 0 : retryDelay)
}

async function send(typed: Typed): Promise<boolean> {
  const { ruleset, version, locale, source, text, expected } = typed
  try {
    const input = { ruleset, version, locale, changes: [{ source, text, expected }] }
    const { clashes, userErrors } = (await request(EditRulesetTranslationDocument, { input })).rulesetTranslationEdit
    await refreshTopics(['LIBRARY'])
    if (userErrors[0]) {
      replace(typed, { ...typed, refusal: { message: userErrors[0].message, current: clashes[0]?.current } })
    } else {
      update({ saved: [...outbox.get().saved, typed] })
      replace(typed)
    }
  } catch (thrown) {
    const { code, message } = asApiError(thrown)
    if (retriedCodes.includes(code)) return false
    replace(typed, { ...typed, refusal: { message } })
  }
  return true
}
