import { createContext, useContext, useEffect, useMemo, useRef, useState } from 'react'
import type { Operation } from '@/api/client'
import { useQuery, type Query } from '@/api/hooks'
import type { Update } from '@/api/queryClient'
import { useStore } from '@/api/store'
import type { FramedDraftFragment } from './drafts.generated'
import type { Outbox } from './outbox'
import type { Change } from './values'

export interface OpenedDraft extends FramedDraftFragment {
  outbox: Outbox
  /** Whether the draft is open, and the key may change definitions in it. */
  canEdit: boolean
  /** Whether the draft is open, and the key may change translations in that language in it. */
  canTranslate: (locale: string) => boolean
}

export const DraftContext = createContext<OpenedDraft | null>(null)

export function useDraft(): OpenedDraft {
  const draft = useContext(DraftContext)
  if (!draft) throw new Error('the address names no draft')
  return draft
}

/** Runs a query again when `editVersion` has risen. A query that is loading finishes first, so a burst of edits cannot starve it. */
export function useRefetchAt(editVersion: number, { loading, refetch }: Pick<Query<unknown>, 'loading' | 'refetch'>) {
  const fetchedAt = useRef(editVersion)
  useEffect(() => {
    if (loading || fetchedAt.current === editVersion) return
    fetchedAt.current = editVersion
    refetch()
  }, [editVersion, loading, refetch])
}

/** Runs a query whose `$draft` is the draft on screen, and again whenever anybody has changed that draft. */
export function useDraftQuery<Data, Variables extends { draft: string }>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Omit<Variables, 'draft'>> | null,
  update?: Update<NoInfer<Data>>,
): Query<Data> {
  const { id, editVersion } = useDraft()
  const query = useQuery(operation, variables && ({ ...variables, draft: id } as Variables), { update })
  useRefetchAt(editVersion, query)
  return query
}

/** This tab's changes that an answer from that `editVersion` lacks, oldest first. Show them on top of it, with `applyChanges`. */
export function useChangesSince(editVersion: number | undefined): Change[] {
  const { saved, waiting } = useStore(useDraft().outbox.state)
  return useMemo(
    () => [...saved.filter((step) => step.editVersion > (editVersion ?? 0)).flatMap(({ changes }) => changes), ...waiting.flat()],
    [saved, waiting, editVersion],
  )
}

/** Calls `save` when the component or the page goes away. */
function useSaveOnLeave(save: () => void) {
  const latest = useRef(save)
  useEffect(() => {
    latest.current = save
  })
  useEffect(() => {
    const leave = () => latest.current()
    addEventListener('pagehide', leave)
    return () => {
      removeEventListener('pagehide', leave)
      leave()
    }
  }, [])
}

/**
 * Holds the text of a field while a person types, whatever others change meanwhile. `save` is called when they leave the field or the
 * page. It is the `save` of the first keystroke, so the value that it expects is the one that they saw.
 */
export function useTyping(shown: string, save: (text: string) => void) {
  const [text, setText] = useState<string>()
  const typing = useRef<{ text: string; shown: string; save: (text: string) => void }>(undefined)
  function cancel() {
    typing.current = undefined
    setText(undefined)
  }
  function finish() {
    const typed = typing.current
    cancel()
    if (typed && typed.text !== typed.shown) typed.save(typed.text)
  }
  function change(next: string) {
    typing.current = { shown, save, ...typing.current, text: next }
    setText(next)
  }
  useSaveOnLeave(finish)
  return { text: text ?? shown, change, finish, cancel }
}
