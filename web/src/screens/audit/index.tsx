import { useQuery } from '@/api/hooks'
import { useParam } from '@/shell/navigation'
import { useWorlds } from '@/shell/worlds'
import { Card, Empty, Loaded, Page, Pager, Select, Table, Time, usePaging, words } from '@/ui'
import { AuditLogDocument } from './audit.generated'

/** Turns a mutation's name into words: `stockSet` is "Stock set". */
const nameOf = (action: string) => words(action.replace(/[A-Z]/g, '_$&').toUpperCase()).replace(/^Api /, 'API ')

export default function Audit() {
  const [setting, setSetting] = useParam('setting')
  const paging = usePaging()
  const query = useQuery(AuditLogDocument, { setting: setting || null, after: paging.after })
  const keys = new Set(['', ...(useWorlds().data?.map(({ key }) => key) ?? []), setting])
  const filter = (
    <Select
      label="Entries of"
      hideLabel
      value={setting}
      onChange={setSetting}
      options={[...keys].map((value) => ({ value, label: value || 'All settings' }))}
    />
  )
  return (
    <Page title="Audit log" description="Every change that a key has made, newest first." actions={filter}>
      <Loaded query={query}>
        {({ auditLog }) => (
          <Card flush>
            <Table
              label="Audit log"
              rows={auditLog.nodes}
              rowKey={({ sequence }) => String(sequence)}
              empty={<Empty title="No entries">Releases, stock changes, grants and new keys are recorded here.</Empty>}
              columns={[
                { header: 'When', wide: true, cell: ({ at }) => <Time value={at} /> },
                {
                  header: 'What',
                  cell: ({ action, summary, reason }) => (
                    <div className="breakable">
                      <div>{summary}</div>
                      <div className="muted small">
                        <span title={action}>{nameOf(action)}</span>
                        {reason && (
                          <>
                            {' '}
                            · <bdi>{reason}</bdi>
                          </>
                        )}
                      </div>
                    </div>
                  ),
                },
                {
                  header: 'Where',
                  wide: true,
                  cell: ({ settingKey, channel }) => (
                    <span className="muted">{[settingKey, channel].filter(Boolean).join('/') || 'The server'}</span>
                  ),
                },
                { header: 'By', wide: true, cell: ({ actor }) => <span className="muted">{actor}</span> },
              ]}
            />
            <Pager paging={paging} connection={auditLog} />
          </Card>
        )}
      </Loaded>
    </Page>
  )
}
