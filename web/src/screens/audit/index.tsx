import { useQuery } from '@/api/hooks'
import { useParam } from '@/shell/navigation'
import { WorldsDocument } from '@/shell/shell.generated'
import { Card, Empty, Loaded, Page, Pager, Select, Table, Time, usePaging } from '@/ui'
import { AuditLogDocument } from './audit.generated'

export default function Audit() {
  const [setting, setSetting] = useParam('setting')
  const paging = usePaging()
  const query = useQuery(AuditLogDocument, { setting: setting || null, after: paging.after })
  const keys = new Set(['', ...(useQuery(WorldsDocument, {}).data?.settings.nodes.map(({ key }) => key) ?? []), setting])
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
                  cell: ({ action, summary, reason, at, actor }) => (
                    <div className="breakable">
                      <div>{summary}</div>
                      <div className="muted small">
                        <code>{action}</code>
                        {reason && (
                          <>
                            {' '}
                            · <bdi>{reason}</bdi>
                          </>
                        )}
                      </div>
                      <div className="muted small narrow-only">
                        <Time value={at} /> by {actor}
                      </div>
                    </div>
                  ),
                },
                {
                  header: 'Where',
                  wide: true,
                  cell: ({ settingKey, channel }) => (
                    <span className="muted nowrap">{[settingKey, channel].filter(Boolean).join(' / ') || 'The server'}</span>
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
