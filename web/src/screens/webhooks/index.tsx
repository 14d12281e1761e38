import { useState } from 'react'
import { Route, Switch } from 'wouter'
import { useQuery } from '@/api/hooks'
import { Link } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Badge, Button, Card, Empty, formatCount, Loaded, Page, Pager, Table, usePaging } from '@/ui'
import { HookDialog } from './dialogs'
import { eventNames, HookState, hostOf } from './hook'
import { WebhookPage } from './Webhook'
import { WebhooksDocument } from './webhooks.generated'

export default function Webhooks() {
  return (
    <Switch>
      <Route path="/:key">{({ key }) => <WebhookPage key={key} hookKey={key} />}</Route>
      <Route component={List} />
    </Switch>
  )
}

function List() {
  const world = useWorld()
  const paging = usePaging()
  const query = useQuery(WebhooksDocument, { ...world, after: paging.after })
  const [creating, setCreating] = useState(false)
  return (
    <Page
      title="Webhooks"
      description={`Endpoints that are told of trades and releases on ${world.channel}.`}
      actions={
        <Button variant="primary" onClick={() => setCreating(true)}>
          New webhook
        </Button>
      }
    >
      <Loaded query={query}>
        {({ setting }) =>
          setting && (
            <Card flush>
              <Table
                label="Webhooks"
                rows={setting.webhooks.nodes}
                rowKey={({ key }) => key}
                empty={
                  <Empty title="No webhooks on this channel">Add one to send signed events to your backend, or messages to Discord.</Empty>
                }
                columns={[
                  { header: 'Key', cell: ({ key }) => <Link href={`/${key}`}>{key}</Link> },
                  { header: 'Endpoint', wide: true, cell: ({ url }) => <code className="breakable">{hostOf(url)}</code> },
                  {
                    header: 'Events',
                    wide: true,
                    cell: ({ events }) => <span className="muted">{events.map((event) => eventNames[event]).join(', ')}</span>,
                  },
                  {
                    header: 'State',
                    cell: (hook) => (
                      <div className="row">
                        <HookState hook={hook} />
                        {hook.waiting.totalCount > 0 && <Badge tone="warn">{formatCount(hook.waiting.totalCount)} pending</Badge>}
                        {hook.failures.totalCount > 0 && <Badge tone="bad">{formatCount(hook.failures.totalCount)} failed</Badge>}
                      </div>
                    ),
                  },
                ]}
              />
              <Pager paging={paging} connection={setting.webhooks} />
            </Card>
          )
        }
      </Loaded>
      {creating && <HookDialog onClose={() => setCreating(false)} />}
    </Page>
  )
}
