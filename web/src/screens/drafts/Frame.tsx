import { Suspense, useEffect, useMemo } from 'react'
import { Redirect, Route, Switch } from 'wouter'
import { useQuery, useSubscription } from '@/api/hooks'
import { useStore } from '@/api/store'
import { Link } from '@/shell/navigation'
import { useCanChangeChannel, useSession } from '@/shell/session'
import { useWorld, withChannel, worldHref } from '@/shell/world'
import { Badge, Button, Empty, Loaded, Loading, Notice, Page, plural, Tabs } from '@/ui'
import { DraftContext, useDraft, useRefetchAt, type OpenedDraft } from './draft'
import { DraftChangedDocument, DraftFrameDocument, type FramedDraftFragment } from './drafts.generated'
import { outboxOf, type Outbox } from './outbox'
import { Refusals } from './Refusals'
import { tabs } from './tabs'

/** What every screen of a draft shares: its name, whether changes are saved, refused changes, and the tabs. */
export function Frame({ id }: { id: string }) {
  const world = useWorld()
  const outbox = outboxOf(id)
  const { editVersion } = useStore(outbox.state)
  const query = useQuery(DraftFrameDocument, { draft: id })
  const draft = query.data?.draft
  useRefetchAt(editVersion, query)
  useSubscription(DraftChangedDocument, draft ? { draft: id } : null, ({ draftChanged }) => {
    if (draftChanged?.state !== draft?.state) query.refetch()
    else if (draftChanged && draftChanged.editVersion !== draft?.editVersion) outbox.noteVersion(draftChanged.editVersion)
  })
  useEffect(() => outbox.flush(), [outbox])

  const crumbs = [{ label: 'Drafts', href: worldHref(world, '/drafts') }]
  if (draft?.settingKey !== world.setting) {
    return (
      <Page title="Draft" crumbs={crumbs}>
        <Loaded query={query}>{() => <Empty title="No such draft">It may have been discarded.</Empty>}</Loaded>
      </Page>
    )
  }
  return (
    <Provider draft={draft} editVersion={Math.max(editVersion, draft.editVersion)} outbox={outbox}>
      <Page title={draft.key} crumbs={crumbs} actions={<Status />}>
        <Tabs label="Draft" tabs={tabs.map(({ path, label }) => ({ label, href: path }))} />
        <Refusals />
        <Standing />
        <Suspense fallback={<Loading />}>
          <Switch>
            {tabs.map((tab) => (
              <Route key={tab.path} path={tab.path} nest>
                <tab.component />
              </Route>
            ))}
            <Route>
              <FirstTab />
            </Route>
          </Switch>
        </Suspense>
      </Page>
    </Provider>
  )
}

interface ProviderProps {
  draft: FramedDraftFragment
  editVersion: number
  outbox: Outbox
  children: React.ReactNode
}

function Provider({ draft, editVersion, outbox, children }: ProviderProps) {
  const { role, locales } = useSession()
  const open = useCanChangeChannel()(draft.channel) && draft.state === 'OPEN'
  const opened = useMemo<OpenedDraft>(
    () => ({
      ...draft,
      editVersion,
      outbox,
      canEdit: open && role !== 'TRANSLATOR',
      canTranslate: (locale) => open && (locales?.includes(locale) ?? true),
    }),
    [draft, editVersion, outbox, open, role, locales],
  )
  return <DraftContext value={opened}>{children}</DraftContext>
}

function FirstTab() {
  const { role } = useSession()
  const { state } = useDraft()
  const wanted = state === 'PUBLISHED' ? '/review' : role === 'TRANSLATOR' ? '/translations' : undefined
  const path = tabs.find((tab) => tab.path === wanted)?.path ?? '/definitions'
  return <Redirect to={withChannel(path, useWorld().channel)} replace />
}

function Status() {
  const { outbox, state, channel, changeCount, valid } = useDraft()
  const { waiting, refusals, retrying, saved, undone } = useStore(outbox.state)
  const unsaved = plural(waiting.flat().length, 'change')
  return (
    <>
      <span className="muted small">
        {plural(changeCount, 'change')} on {channel}
      </span>
      {!valid && <Badge tone="bad">Has errors</Badge>}
      <span role="status" aria-label="Saving">
        {refusals.length > 0 || retrying ? (
          <Badge tone="warn">{unsaved} not saved yet</Badge>
        ) : waiting.length > 0 ? (
          <Badge>Saving…</Badge>
        ) : (
          <Badge tone="good">{state === 'OPEN' ? 'Saved' : 'Published'}</Badge>
        )}
      </span>
      {state === 'OPEN' && (
        <>
          <Button small disabled={waiting.length === 0 && !saved.some(({ undoable }) => undoable)} onClick={outbox.undo}>
            Undo
          </Button>
          <Button small disabled={undone.length === 0} onClick={outbox.redo}>
            Redo
          </Button>
        </>
      )}
    </>
  )
}

function Standing() {
  const { state, behind, channel } = useDraft()
  const canChange = useCanChangeChannel()(channel)
  if (state === 'PUBLISHED')
    return <Notice>This draft is published, and closed to edits. It can still be published on another channel.</Notice>
  if (!canChange) return <Notice>Your key may not change {channel}, so you can only read this draft.</Notice>
  if (!behind) return null
  return (
    <Notice tone="accent">
      Other changes have been published on {channel}, and this draft does not show them. <Link href="/review">Review</Link> can bring it up
      to date.
    </Notice>
  )
}
