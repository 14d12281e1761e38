import { useQuery } from '@/api/hooks'
import { Link } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Badge, Card, Empty, formatCount, Hash, Loaded, Pager, plural, Table, Time, usePaging } from '@/ui'
import { PlayerSavesDocument, type RunRowFragment, type SheetRowFragment } from './saves.generated'

/** A player's sheets and runs, newest first. */
export function Saves({ player }: { player: string }) {
  const runs = usePaging('runs-page')
  const sheets = usePaging('sheets-page')
  const query = useQuery(
    PlayerSavesDocument,
    { ...useWorld(), player, runsAfter: runs.after, sheetsAfter: sheets.after },
    { pollInterval: 10_000 },
  )
  return (
    <Loaded query={query}>
      {({ setting }) =>
        setting?.player && (
          <>
            <Card title="Sheets" flush>
              <Table
                label="Sheets"
                rows={setting.player.sheets.nodes}
                rowKey={(sheet) => sheet.id}
                empty={<Empty title="No sheets">The game stores a player’s characters here.</Empty>}
                columns={[
                  { header: 'Sheet', cell: (sheet) => <SheetName player={player} sheet={sheet} /> },
                  {
                    header: 'In',
                    wide: true,
                    cell: ({ run }) =>
                      run ? (
                        <>
                          The run of <Time value={run.createdAt} />
                        </>
                      ) : (
                        'The player’s library'
                      ),
                  },
                  { header: 'Bag', cell: ({ bag }) => <bdi>{summarize(bag)}</bdi> },
                  { header: 'Edited', wide: true, cell: (sheet) => <Time value={sheet.updatedAt} /> },
                ]}
              />
              <Pager paging={sheets} connection={setting.player.sheets} />
            </Card>
            <Card title="Runs" flush>
              <Table
                label="Runs"
                rows={setting.player.runs.nodes}
                rowKey={(run) => run.id}
                empty={<Empty title="No runs">The game starts one for each game that the player begins.</Empty>}
                columns={[
                  { header: 'Started', cell: (run) => <Time value={run.createdAt} /> },
                  { header: 'Ruleset and layers', cell: (run) => <Rules run={run} /> },
                  { header: 'Mode', wide: true, cell: (run) => run.mode ?? '—' },
                  { header: 'Changed by', wide: true, cell: (run) => (run.authority === 'SERVER' ? 'The backend' : 'The player') },
                  { header: 'Revision', wide: true, cell: (run) => <Hash value={run.revision.hash} /> },
                  { header: 'Sheets', numeric: true, wide: true, cell: (run) => formatCount(run.sheets.totalCount) },
                ]}
              />
              <Pager paging={runs} connection={setting.player.runs} />
            </Card>
          </>
        )
      }
    </Loaded>
  )
}

function SheetName({ player, sheet }: { player: string; sheet: SheetRowFragment }) {
  return (
    <>
      <span className="row">
        <Link className="breakable" href={`/${encodeURIComponent(player)}/sheets/${encodeURIComponent(sheet.id)}`}>
          <bdi>{sheet.name ?? 'Unnamed'}</bdi>
        </Link>
        {sheet.violations.length > 0 && <Badge tone="warn">{plural(sheet.violations.length, 'violation')}</Badge>}
      </span>
      <bdi className="muted small">{sheet.view?.name ?? sheet.rulesetKey}</bdi>
    </>
  )
}

function Rules({ run: { view, layerKeys } }: { run: RunRowFragment }) {
  const labelOf = (key: string) => view?.appliedLayers.find((layer) => layer.key === key)?.label ?? `${key} (not applied)`
  return (
    <>
      <bdi>{view?.name ?? '—'}</bdi>
      <div className="muted small">{layerKeys.map(labelOf).join(', ')}</div>
    </>
  )
}

function summarize(bag: SheetRowFragment['bag']): string {
  if (!bag) return '—'
  const more = bag.items.totalCount - bag.items.nodes.length
  const parts = [
    ...bag.coins.map(({ quantity, label }) => `${formatCount(quantity)} ${label}`),
    ...bag.items.nodes.map(({ quantity, label }) => `${formatCount(quantity)} × ${label}`),
    ...(more > 0 ? [`and ${formatCount(more)} more`] : []),
  ]
  return parts.join(', ') || 'Empty'
}
