import { useStore } from '@/api/store'
import { Button, Card, Message, plural, Table } from '@/ui'
import { useDraft } from './draft'
import type { Refusal } from './outbox'
import { describe, showValue } from './values'

/** Shows the changes that the server has refused, until a person has decided about each. */
export function Refusals() {
  const { outbox } = useDraft()
  const { refusals, waiting } = useStore(outbox.state)
  const conflicts = refusals.filter(({ conflict }) => conflict)
  if (refusals.length === 0) return null

  const choices = (chosen: Refusal[], keep: string | null, drop: string) => (
    <div className="row">
      {keep && (
        <Button small onClick={() => outbox.settle(chosen, 'keep')}>
          {keep}
        </Button>
      )}
      <Button small onClick={() => outbox.settle(chosen, 'drop')}>
        {drop}
      </Button>
    </div>
  )
  const all =
    conflicts.length === refusals.length ? choices(refusals, 'Use all of mine', 'Keep all of theirs') : choices(refusals, null, 'Drop all')
  return (
    <div className="draft-refusals" role="alert">
      <Card flush title="Saving waits for your decision" actions={refusals.length > 1 && all}>
        <Table
          label="Refused changes"
          rows={refusals.map((refusal, index) => ({ refusal, index }))}
          rowKey={({ index }) => String(index)}
          columns={[
            {
              header: 'Where',
              cell: ({ refusal: { change } }) => <bdi>{change ? describe(change) : plural(waiting[0]?.length ?? 0, 'change')}</bdi>,
            },
            { header: 'Yours', cell: ({ refusal: { change } }) => change && <code className="breakable">{showValue(change.value)}</code> },
            {
              header: 'Why it is not saved',
              cell: ({ refusal: { conflict, message } }) =>
                conflict ? (
                  <>
                    <bdi>{conflict.actor ?? 'Somebody'}</bdi> has changed it to{' '}
                    <code className="breakable">{showValue(conflict.current)}</code>
                  </>
                ) : (
                  <Message text={message} />
                ),
            },
            {
              header: '',
              cell: ({ refusal }) =>
                refusal.conflict ? choices([refusal], 'Use mine', 'Keep theirs') : choices([refusal], 'Try again', 'Drop'),
            },
          ]}
        />
      </Card>
    </div>
  )
}
