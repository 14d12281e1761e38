import { useState } from 'react'
import { useQuery } from '@/api/hooks'
import { Link } from '@/shell/navigation'
import { useCanChangeChannel } from '@/shell/session'
import { useWorld, worldHref } from '@/shell/world'
import { Badge, Button, Card, Empty, formatCount, Loaded, Page, Pager, Table, Time, usePaging, words } from '@/ui'
import { DraftListDocument } from './drafts.generated'
import { draftPage, StartDialog } from './Start'

export function DraftList() {
  const world = useWorld()
  const paging = usePaging()
  const query = useQuery(DraftListDocument, { ...world, after: paging.after }, { pollInterval: 15_000 })
  const [starting, setStarting] = useState(false)
  const start = useCanChangeChannel()(world.channel) && (
    <Button variant="primary" onClick={() => setStarting(true)}>
      New draft
    </Button>
  )
  return (
    <Page title="Drafts" description="Change content here, review it, and publish it. Players see nothing until then." actions={start}>
      <Loaded query={query}>
        {({ setting }) =>
          setting && (
            <Card flush>
              <Table
                label="Drafts"
                rows={setting.drafts.nodes}
                rowKey={({ id }) => id}
                empty={<Empty title="No drafts yet">A draft is a list of changes on top of a channel’s sources.</Empty>}
                columns={[
                  {
                    header: 'Name',
                    cell: ({ id, key, channel }) => (
                      <Link href={worldHref({ ...world, channel }, draftPage(id))}>
                        <bdi>{key}</bdi>
                      </Link>
                    ),
                  },
                  { header: 'State', cell: ({ state }) => <Badge tone={state === 'OPEN' ? 'accent' : 'neutral'}>{words(state)}</Badge> },
                  { header: 'Channel', wide: true, cell: ({ channel }) => channel },
                  { header: 'Changes', numeric: true, cell: ({ changeCount }) => formatCount(changeCount) },
                  { header: 'Started by', wide: true, cell: ({ createdBy }) => <bdi>{createdBy}</bdi> },
                  { header: 'Last change', wide: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
                ]}
              />
              <Pager paging={paging} connection={setting.drafts} />
            </Card>
          )
        }
      </Loaded>
      {starting && <StartDialog title="New draft" drafts={[]} onClose={() => setStarting(false)} />}
    </Page>
  )
}
