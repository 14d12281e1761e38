import { useState } from 'react'
import { ok, useMutation, useQuery } from '@/api/hooks'
import type { WebhookDeliveryStatus } from '@/api/schema.generated'
import { useParam } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import {
  Badge,
  Button,
  Card,
  Empty,
  ErrorNotice,
  Facts,
  FormDialog,
  JsonView,
  Loaded,
  Notice,
  Page,
  Pager,
  plural,
  Select,
  Table,
  Time,
  toast,
  usePaging,
  words,
  type Tone,
} from '@/ui'
import { DeleteDialog, HookDialog, RotateDialog } from './dialogs'
import { eventNames, HookState, hostOf } from './hook'
import {
  ReplayDeliveryDocument,
  ReplayFailuresDocument,
  TestWebhookDocument,
  UpdateWebhookDocument,
  WebhookLogDocument,
  type DeliveryFragment,
  type HookFragment,
} from './webhooks.generated'

const tones: Record<WebhookDeliveryStatus, Tone> = { PENDING: 'warn', DELIVERED: 'good', FAILED: 'bad' }
const statuses = Object.keys(tones) as WebhookDeliveryStatus[]
const pollInterval = 2000

export function WebhookPage({ hookKey: key }: { hookKey: string }) {
  const input = { ...useWorld(), key }
  const [status, setStatus] = useParam('status')
  const paging = usePaging()
  const query = useQuery(
    WebhookLogDocument,
    { ...input, status: statuses.find((one) => one === status), after: paging.after },
    { pollInterval },
  )
  const [openId, setOpenId] = useState<string>()
  const test = useMutation(TestWebhookDocument)
  const replay = useMutation(ReplayFailuresDocument)
  const hook = query.data?.setting?.webhook
  const opened = hook?.deliveries.nodes.find(({ id }) => id === openId)

  async function replayFailures() {
    const answer = await replay.run({ input })
    if (!answer || !ok(answer)) return
    const count = answer.webhookFailuresReplay.replayedCount
    toast(count > 0 ? `Sending ${plural(count, 'delivery', 'deliveries')} again` : 'There are no failures to replay')
  }
  const tools = (
    <>
      <Select
        label="Status"
        hideLabel
        value={status}
        onChange={setStatus}
        options={[{ value: '', label: 'Any status' }, ...statuses.map((value) => ({ value, label: words(value) }))]}
      />
      <Button busy={replay.pending} disabled={!hook?.enabled} onClick={replayFailures}>
        Replay failures
      </Button>
      <Button busy={test.pending} disabled={!hook?.enabled} onClick={() => test.run({ input })}>
        Send a test
      </Button>
    </>
  )
  return (
    <Page title={key} crumbs={[{ label: 'Webhooks', href: '/' }]} actions={hook && <Actions hook={hook} />}>
      <Loaded query={query}>
        {() =>
          hook ? (
            <>
              {!hook.enabled && <SwitchedOff hook={hook} />}
              <Summary hook={hook} />
              <ErrorNotice error={test.error ?? replay.error} />
              <Card flush title="Deliveries" actions={tools}>
                <Deliveries deliveries={hook.deliveries.nodes} onOpen={setOpenId} />
                <Pager paging={paging} connection={hook.deliveries} />
              </Card>
            </>
          ) : (
            <Empty title="No such webhook">It may have been deleted, or be on another channel.</Empty>
          )
        }
      </Loaded>
      {opened && <DeliveryDialog delivery={opened} onClose={() => setOpenId(undefined)} />}
    </Page>
  )
}

function Actions({ hook }: { hook: HookFragment }) {
  const [open, setOpen] = useState<'edit' | 'rotate' | 'delete'>()
  const Opened = open && { edit: HookDialog, rotate: RotateDialog, delete: DeleteDialog }[open]
  return (
    <>
      <Button onClick={() => setOpen('edit')}>Edit</Button>
      <Button onClick={() => setOpen('rotate')}>Rotate secret</Button>
      <Button onClick={() => setOpen('delete')}>Delete</Button>
      {Opened && <Opened hook={hook} onClose={() => setOpen(undefined)} />}
    </>
  )
}

function SwitchedOff({ hook: { key } }: { hook: HookFragment }) {
  const world = useWorld()
  const { run, pending, error } = useMutation(UpdateWebhookDocument)
  return (
    <>
      <Notice tone="warn">
        <div className="spread">
          Nothing is sent, and new events are not kept. An endpoint that answers 410 switches its webhook off, and so does a 404 from
          Discord.
          <Button small busy={pending} onClick={() => run({ input: { ...world, key, enabled: true } })}>
            Switch on
          </Button>
        </div>
      </Notice>
      <ErrorNotice error={error} />
    </>
  )
}

function Summary({ hook }: { hook: HookFragment }) {
  return (
    <Card>
      <Facts
        items={[
          [
            'State',
            <>
              <HookState hook={hook} />{' '}
              {hook.pausedUntil && (
                <>
                  until <Time value={hook.pausedUntil} />
                </>
              )}
            </>,
          ],
          ['Endpoint', <code>{hook.format === 'DISCORD' ? `${hostOf(hook.url)} (Discord)` : hook.url}</code>],
          ['Events', hook.events.map((event) => eventNames[event]).join(', ') || 'None'],
          ['Shops', hook.allShops ? 'Every shop' : 'Those that name it'],
        ]}
      />
    </Card>
  )
}

function outcomeOf({ httpStatus, failure, milliseconds }: DeliveryFragment['attempts'][number]) {
  return `${failure ?? `HTTP ${httpStatus}`} (${milliseconds} ms)`
}

function Deliveries({ deliveries, onOpen }: { deliveries: DeliveryFragment[]; onOpen: (id: string) => void }) {
  return (
    <Table
      label="Deliveries"
      rows={deliveries}
      rowKey={({ id }) => id}
      empty={<Empty title="No deliveries">Those of the last 30 days are listed here. Send a test to try the endpoint.</Empty>}
      columns={[
        {
          header: 'Event',
          cell: ({ eventType, createdAt }) => (
            <>
              {eventNames[eventType]}
              <div className="muted small">
                <Time value={createdAt} />
              </div>
            </>
          ),
        },
        { header: 'Status', cell: ({ status }) => <Badge tone={tones[status]}>{words(status)}</Badge> },
        { header: 'Last attempt', wide: true, cell: ({ attempts }) => <span className="muted">{attempts.slice(-1).map(outcomeOf)}</span> },
        {
          header: '',
          cell: ({ id }) => (
            <Button small onClick={() => onOpen(id)}>
              Details
            </Button>
          ),
        },
      ]}
    />
  )
}

function DeliveryDialog({ delivery, onClose }: { delivery: DeliveryFragment; onClose: () => void }) {
  const { run, pending, error } = useMutation(ReplayDeliveryDocument)
  async function submit() {
    if (!ok(await run({ delivery: delivery.id }))) return
    toast('Queued again')
    onClose()
  }
  return (
    <FormDialog wide title={eventNames[delivery.eventType]} submitLabel="Send again" onSubmit={submit} {...{ pending, error, onClose }}>
      <Facts
        items={[
          ['Event id', <code>{delivery.eventId}</code>],
          [
            'Attempts',
            delivery.attempts.length === 0
              ? 'None yet'
              : delivery.attempts.map((attempt, index) => (
                  <div key={index}>
                    <Time value={attempt.at} />: {outcomeOf(attempt)}
                  </div>
                )),
          ],
          ['Next attempt', delivery.nextAttemptAt ? <Time value={delivery.nextAttemptAt} /> : 'None'],
        ]}
      />
      <JsonView value={delivery.payload} />
    </FormDialog>
  )
}
