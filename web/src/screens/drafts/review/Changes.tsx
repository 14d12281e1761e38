import { useMutation } from '@/api/hooks'
import type { Json } from '@/api/json'
import { Link } from '@/shell/navigation'
import { useWorld, worldHref } from '@/shell/world'
import { Button, Card, Empty, ErrorNotice, Hash, Loaded, Message, Pager, plural, Table, Time, usePaging } from '@/ui'
import { useDraft, useDraftQuery } from '../draft'
import { UndoDraftEditDocument } from '../drafts.generated'
import { definitionsPage, draftPage } from '../Start'
import { describe, showValue } from '../values'
import { DraftChangesDocument, type ConflictFragment, type ListedChangeFragment } from './review.generated'

const nameOf = (change: ListedChangeFragment) => change.path ?? describe(change)

function Where({ change }: { change: ListedChangeFragment }) {
  const href = worldHref(useWorld(), draftPage(useDraft().id, definitionsPage(change.kind, change.key)))
  return <bdi className="breakable">{change.path ?? <Link href={href}>{describe(change)}</Link>}</bdi>
}

function Value({ of, value }: { of: ListedChangeFragment; value: Json }) {
  if (of.path && typeof value === 'string') return <Hash value={value} />
  return <code className={value === null ? 'muted' : 'breakable'}>{showValue(value)}</code>
}

/** Who changed what, with a button that takes one change out. */
export function Changes() {
  const { id, outbox, canEdit, canTranslate } = useDraft()
  const paging = usePaging('changes-page')
  const query = useDraftQuery(DraftChangesDocument, { after: paging.after })
  const { run, pending, error } = useMutation(UndoDraftEditDocument)
  async function takeOut({ number }: ListedChangeFragment) {
    const draft = (await run({ input: { draft: id, changes: [number] } }))?.draftUndo.draft
    if (draft) outbox.noteVersion(draft.editVersion)
  }
  return (
    <Card flush title="Who changed what">
      <ErrorNotice error={error} />
      <Loaded query={query}>
        {({ draft }) =>
          draft && (
            <>
              <Table
                label="Changes"
                rows={draft.changes.nodes}
                rowKey={({ number }) => String(number)}
                empty={<Empty title="No changes yet" />}
                columns={[
                  { header: 'Where', cell: (change) => <Where change={change} /> },
                  { header: 'Before', wide: true, cell: (change) => <Value of={change} value={change.before} /> },
                  { header: 'After', cell: (change) => <Value of={change} value={change.after} /> },
                  { header: 'By', wide: true, cell: ({ actor }) => <bdi>{actor}</bdi> },
                  { header: 'When', wide: true, cell: ({ at }) => <Time value={at} /> },
                  {
                    header: '',
                    cell: (change) =>
                      (change.locale ? canTranslate(change.locale) : canEdit) && (
                        <Button small disabled={pending} aria-label={`Take out ${nameOf(change)}`} onClick={() => void takeOut(change)}>
                          Take out
                        </Button>
                      ),
                  },
                ]}
              />
              <Pager paging={paging} connection={draft.changes} />
            </>
          )
        }
      </Loaded>
    </Card>
  )
}

export type Side = 'keepDraft' | 'keepChannel'

interface ConflictsProps {
  channel: string
  conflicts: ConflictFragment[]
  onSettle: (conflicts: ConflictFragment[], side: Side) => void
}

/** The draft's changes whose values have meanwhile changed on the channel. */
export function Conflicts({ channel, conflicts, onSettle }: ConflictsProps) {
  if (conflicts.length === 0) return null
  const choices = (chosen: ConflictFragment[], suffix = '') => (
    <div className="row">
      <Button small disabled={!chosen.every(({ canKeepDraft }) => canKeepDraft)} onClick={() => onSettle(chosen, 'keepDraft')}>
        Use the draft’s{suffix}
      </Button>
      <Button small onClick={() => onSettle(chosen, 'keepChannel')}>
        Keep the channel’s{suffix}
      </Button>
    </div>
  )
  return (
    <Card
      flush
      title={`${plural(conflicts.length, 'conflict')} with ${channel}`}
      actions={conflicts.length > 1 && choices(conflicts, ' for all')}
    >
      <Table
        label="Conflicts"
        rows={conflicts}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Where',
            cell: ({ change, canKeepDraft, message }) => (
              <>
                <Where change={change} />
                {!canKeepDraft && (
                  <div className="muted small">
                    <Message text={message} />
                  </div>
                )}
              </>
            ),
          },
          { header: 'Was', wide: true, cell: ({ change }) => <Value of={change} value={change.before} /> },
          { header: 'In the draft', cell: ({ change }) => <Value of={change} value={change.after} /> },
          { header: 'On the channel', cell: ({ change, current }) => <Value of={change} value={current} /> },
          { header: '', cell: (conflict) => choices([conflict]) },
        ]}
      />
    </Card>
  )
}
