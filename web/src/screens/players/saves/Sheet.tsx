import { useQuery, useSubscription, useThrottledRefetch } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Card, Empty, Facts, formatCount, JsonView, Loaded, Notice, Pager, Table, Time, usePaging, type Paging } from '@/ui'
import { BagWatchDocument, SheetDetailsDocument, type BagContentsFragment } from './saves.generated'
import { Values } from './Values'

/** One of a player's sheets, with its bag. */
export function Sheet({ id, player }: { id: string; player: string }) {
  const { setting, channel } = useWorld()
  const paging = usePaging()
  const query = useQuery(SheetDetailsDocument, { id, itemsAfter: paging.after }, { pollInterval: 10_000 })
  const refresh = useThrottledRefetch(query, 300)
  useSubscription(BagWatchDocument, query.data?.sheet?.bag ? { sheet: id } : null, refresh)
  return (
    <Loaded query={query}>
      {({ sheet }) => {
        // An id is valid in every world, but the address and the heading name one player of one.
        if (sheet?.player.key !== player || sheet.player.settingKey !== setting || sheet.player.channel !== channel) {
          return <Empty title="This player has no such sheet">It may have been deleted, or belong to another channel.</Empty>
        }
        return (
          <>
            {sheet.violations.map(({ path, value, message }) => (
              <Notice key={JSON.stringify([path, message])} tone="warn">
                {message}. The sheet holds <code>{JSON.stringify(value)}</code>.
              </Notice>
            ))}
            <div className="split">
              <Card title={<bdi>{sheet.name ?? 'Unnamed'}</bdi>}>
                <Facts
                  items={[
                    ['Ruleset', sheet.view?.name ?? `${sheet.rulesetKey}, which is no longer published`],
                    ['Layers', sheet.view?.appliedLayers.map(({ label }) => label).join(', ') || 'None'],
                    [
                      'In',
                      sheet.run ? (
                        <>
                          The run of <Time value={sheet.run.createdAt} />
                        </>
                      ) : (
                        'The player’s library'
                      ),
                    ],
                    ['Edited', <Time value={sheet.updatedAt} />],
                    ['Id', <code>{sheet.id}</code>],
                  ]}
                />
              </Card>
              {sheet.bag && <Bag bag={sheet.bag} paging={paging} />}
            </div>
            {sheet.view && sheet.evaluation && <Values labels={sheet.view.sheet} values={sheet.evaluation} document={sheet.document} />}
            <details open={!sheet.view}>
              <summary>As JSON</summary>
              <JsonView value={{ document: sheet.document, live: sheet.live }} />
            </details>
          </>
        )
      }}
    </Loaded>
  )
}

function Bag({ bag, paging }: { bag: BagContentsFragment; paging: Paging }) {
  const rows = [...bag.coins, ...bag.items.nodes.map((item) => ({ ...item, key: item.reference }))]
  return (
    <Card title="Bag" flush>
      <Table
        label="Bag"
        rows={rows}
        rowKey={(row) => row.key}
        empty={<Empty title="The bag is empty" />}
        columns={[
          { header: 'Coin or item', cell: (row) => <bdi>{row.label}</bdi> },
          { header: 'Key', wide: true, cell: (row) => <code>{row.key}</code> },
          { header: 'Count', numeric: true, cell: (row) => formatCount(row.quantity) },
        ]}
      />
      <Pager paging={paging} connection={bag.items} />
    </Card>
  )
}
