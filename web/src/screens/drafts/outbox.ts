import { asApiError, request } from '@/api/client'
import { credential } from '@/api/credential'
import { parseExactly } from '@/api/json'
import { Store } from '@/api/store'
import { toast } from '@/ui'
import { EditDraftDocument, UndoDraftEditDocument, type EditDraftMutation } from './drafts.generated'
import { changeOf, type Change } from './values'

type UserError = EditDraftMutation['draftEdit']['userErrors'][number]

/** Why the server refused a request. */
export interface Refusal {
  message: string
  /** The change at fault, if one is. */
  change?: Change
  conflict?: Extract<UserError, { current: unknown }>
}

interface Saved {
  changes: Change[]
  editVersion: number
  /** False for an undo, and if the draft had these values already. */
  undoable: boolean
}

export interface OutboxState {
  /** The requests that the server has not accepted yet, oldest first. */
  waiting: Change[][]
  /** Why the first of them was refused. Nothing is sent until a person has settled each. */
  refusals: Refusal[]
  /** Whether the first of them got no answer, and will be sent again. */
  retrying: boolean
  /** The latest accepted requests, oldest first. */
  saved: Saved[]
  undone: Change[][]
  /** The highest that the server has named. */
  editVersion: number
}

const retryDelay = 2000
const retriedCodes = ['UNREACHABLE', 'UNAVAILABLE']
const undoSteps = 100

/**
 * Sends one tab's changes to one draft, in order and one request at a time. Until the server accepts them they are kept in
 * `sessionStorage`, so they survive a reload. Sending a request twice is safe, since the server adds nothing for a value that it has.
 */
export class Outbox {
  readonly state: Store<OutboxState>
  private readonly storageName: string
  private readonly key = credential.get()
  private sending = false
  private readonly toUndo: Change[][] = []

  constructor(private readonly draft: string) {
    this.storageName = `lorekeep.unsaved.${draft}`
    const waiting = parseExactly(sessionStorage.getItem(this.storageName) ?? '[]') as Change[][]
    this.state = new Store<OutboxState>({ waiting, refusals: [], retrying: false, saved: [], undone: [], editVersion: 0 })
  }

  /** Sends the changes as one request, which is also one step to undo. */
  edit = (changes: Change[]) => {
    if (changes.length === 0) return
    this.update({ undone: [] })
    this.setWaiting([...this.state.get().waiting, changes])
  }

  /** Settles refusals. To keep a conflicting change is to replace the value that was shown; any other is dropped. */
  settle = (settled: Refusal[], choice: 'keep' | 'drop') => {
    const { waiting, refusals } = this.state.get()
    const [refused = [], ...later] = waiting
    const changes = refused.flatMap((change) => {
      const refusal = settled.find((one) => one.change === change || !one.change)
      if (!refusal) return [change]
      if (choice === 'drop') return []
      return [refusal.conflict ? { ...change, expected: refusal.conflict.current } : change]
    })
    this.update({ refusals: refusals.filter((refusal) => !settled.includes(refusal)) })
    this.setWaiting(changes.length > 0 ? [changes, ...later] : later)
  }

  /** Takes back this tab's latest request. If one is on its way, that happens as soon as it has arrived. */
  undo = () => {
    const { saved, waiting } = this.state.get()
    const steps = [...saved.filter(({ undoable }) => undoable).map(({ changes }) => changes), ...waiting]
    const last = steps.findLast((changes) => !this.toUndo.includes(changes))
    if (!last) return toast('There is nothing to undo')
    this.toUndo.push(last)
    this.flush()
  }

  redo = () => {
    const { waiting, undone } = this.state.get()
    const changes = undone.at(-1)
    if (!changes) return
    this.update({ undone: undone.slice(0, -1) })
    this.setWaiting([...waiting, changes])
  }

  /** Records an `editVersion` of the draft, such as one that another person has caused. */
  noteVersion = (editVersion: number) => {
    if (editVersion > this.state.get().editVersion) this.update({ editVersion })
  }

  /** Makes a request that did not go through the outbox, such as an import, the next step to undo. */
  noteSaved = (editVersion: number) => {
    this.update({ saved: [...this.state.get().saved, { changes: [], editVersion, undoable: true }] })
    this.noteVersion(editVersion)
  }

  /** Starts the next undo, or else sends the first waiting request, unless one is on its way or is refused. */
  flush = () => {
    if (this.sending || this.key !== credential.get()) return
    const { waiting, refusals } = this.state.get()
    const [undone] = this.toUndo
    const [next] = waiting
    if (undone) void this.exclusively(() => this.takeBack(undone))
    else if (next && refusals.length === 0) void this.exclusively(() => this.send(next))
  }

  private async exclusively(work: () => Promise<void>) {
    this.sending = true
    await work()
    this.sending = false
    if (this.state.get().retrying) setTimeout(this.flush, retryDelay)
    else this.flush()
  }

  private async takeBack(changes: Change[]) {
    const { waiting, saved, undone } = this.state.get()
    const step = saved.find((one) => one.changes === changes && one.undoable)
    if (step) await this.undoSaved(step)
    else if (waiting.includes(changes)) {
      this.update({ undone: [...undone, changes], ...(waiting[0] === changes && { refusals: [] }) })
      this.setWaiting(waiting.filter((other) => other !== changes))
    }
    this.toUndo.shift()
  }

  private async send(changes: Change[]) {
    try {
      const { draft, addedCount, userErrors } = (await request(EditDraftDocument, { input: { draft: this.draft, changes } })).draftEdit
      if (!draft) return this.update({ retrying: false, refusals: refusalsOf(userErrors, changes) })
      const { saved, waiting, editVersion } = this.state.get()
      this.update({
        retrying: false,
        saved: [...saved.slice(-undoSteps), { changes, editVersion: draft.editVersion, undoable: addedCount > 0 }],
        editVersion: Math.max(editVersion, draft.editVersion),
      })
      this.setWaiting(waiting.slice(1))
    } catch (thrown) {
      const { code, message } = asApiError(thrown)
      this.update(retriedCodes.includes(code) ? { retrying: true } : { retrying: false, refusals: [{ message }] })
    }
  }

  private async undoSaved(last: Saved) {
    try {
      const input = { draft: this.draft, editVersion: last.editVersion }
      const { draft, userErrors } = (await request(UndoDraftEditDocument, { input })).draftUndo
      const { saved, undone } = this.state.get()
      const others = saved.filter((step) => step !== last)
      this.update({ saved: others })
      if (!draft) return toast(`Not undone: ${userErrors[0]?.message}`)
      // The screens show the old values at once, before they have read the draft again.
      const shown = { changes: oppositeOf(last.changes), editVersion: draft.editVersion, undoable: false }
      this.update({ saved: [...others, shown], undone: last.changes.length > 0 ? [...undone, last.changes] : undone })
      this.noteVersion(draft.editVersion)
    } catch (thrown) {
      toast(`Not undone: ${asApiError(thrown).message}`)
    }
  }

  private setWaiting(waiting: Change[][]) {
    this.update({ waiting, ...(waiting.length === 0 && { retrying: false }) })
    // Signing out empties the storage, and the next key must not find these changes there.
    if (this.key !== credential.get()) return
    try {
      sessionStorage.setItem(this.storageName, JSON.stringify(waiting))
    } catch {
      sessionStorage.removeItem(this.storageName)
      toast('These changes are too large for the browser to keep. Do not reload until they are saved.')
    }
    this.flush()
  }

  private update(changed: Partial<OutboxState>) {
    this.state.set({ ...this.state.get(), ...changed })
  }
}

function oppositeOf(changes: Change[]): Change[] {
  return changes
    .filter(({ locale, expected }) => !locale && expected !== undefined)
    .map(({ kind, key, pointer, value, expected }) => changeOf({ kind, key, pointer }, value, expected ?? undefined))
    .reverse()
}

/** Pairs each error with its change. If any error names none, the request is refused as a whole. */
function refusalsOf(errors: UserError[], changes: Change[]): Refusal[] {
  const refusals = errors.map((error) => ({
    message: error.message,
    change: changes[Number(error.field?.find((part) => /^\d+$/.test(part)))],
    conflict: 'current' in error ? error : undefined,
  }))
  const whole = refusals.find(({ change }) => !change)
  return whole ? [{ message: whole.message }] : refusals
}

// An outbox outlives its screen, so that changes are still sent after the person has gone to another.
const outboxes = new Map<string, Outbox>()
credential.subscribe(() => outboxes.clear())

export function outboxOf(draft: string): Outbox {
  const outbox = outboxes.get(draft) ?? new Outbox(draft)
  outboxes.set(draft, outbox)
  return outbox
}

// A closed tab loses its storage.
addEventListener('beforeunload', (event) => {
  if ([...outboxes.values()].some(({ state }) => state.get().waiting.length > 0)) event.preventDefault()
})
