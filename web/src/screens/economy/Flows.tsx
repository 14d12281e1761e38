import { useOnChange, useQuery } from '@/api/hooks'
import type { LedgerCause } from '@/api/schema.generated'
import { useParam } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Card, Empty, formatCents, formatMoney, Loaded, Select, Stat, Table, toCents } from '@/ui'
import { DayBars, DayLine, usePeriod } from '@/ui/charts/days'
import { KeyLink } from '../trades/KeyLink'
import { FlowsDocument, LargestWalletsDocument, WalletCurrenciesDocument, type WalletCurrencyFragment } from './economy.generated'
import { dailyTotals, sourceTotals } from './totals'

const causes: Record<LedgerCause, string> = {
  TRADE: 'Trades',
  TRANSACTION: 'Transactions',
  GRANT: 'Grants',
  TAKE: 'Takes',
  SET: 'Balances that were set',
  REVERSAL: 'Reversals',
  REFUND: 'Refunds',
}

export function Flows() {
  const query = useQuery(WalletCurrenciesDocument, useWorld())
  const [chosen, setCurrency] = useParam('currency')
  const { days, field } = usePeriod('30')
  return (
    <Loaded query={query}>
      {({ setting }) => {
        const currencies = setting?.walletCurrencies ?? []
        const currency = currencies.find(({ key }) => key === chosen) ?? currencies[0]
        if (!currency)
          return <Empty title="No currencies">Declare one, or publish a shop. Money that the game holds is not shown here.</Empty>
        return (
          <>
            <div className="spread">
              <div className="row">
                <Select
                  label="Currency"
                  hideLabel
                  value={currency.key}
                  onChange={setCurrency}
                  options={currencies.map(({ key, name }) => ({ value: key, label: name || key }))}
                />
                {field}
              </div>
              <span className="muted small">Days are in UTC. A purchase destroys money, and a sale creates it.</span>
            </div>
            <CurrencyFlows key={`${currency.key} ${days.length}`} currency={currency} days={days} />
          </>
        )
      }}
    </Loaded>
  )
}

function CurrencyFlows({ currency, days }: { currency: WalletCurrencyFragment; days: string[] }) {
  const variables = { ...useWorld(), currency: currency.key, from: `${days[0]}T00:00:00Z`, days: days.length }
  const query = useQuery(FlowsDocument, variables, { pollInterval: 30_000 })
  const money = (cents: bigint) => formatCents(cents, currency.symbol)
  const plotted = (cents: bigint) => Number(cents) / 100
  const formatPlotted = (value: number) => money(BigInt(Math.round(value * 100)))
  return (
    <Loaded query={query}>
      {({ setting }) => {
        const flows = setting?.period.nodes ?? []
        const supplyBefore = toCents(setting?.before.nodes[0]?.supply ?? '0')
        const supply = flows[0] ? toCents(flows[0].supply) : supplyBefore
        const daily = dailyTotals(days, flows, supplyBefore)
        const sources = sourceTotals(flows)
        const created = sources.reduce((sum, source) => sum + source.created, 0n)
        const destroyed = sources.reduce((sum, source) => sum + source.destroyed, 0n)
        return (
          <>
            <div className="stats">
              <Stat label="Supply" value={money(supply)} hint="In all wallets now" />
              <Stat label="Created" value={money(created)} hint="Put into wallets" />
              <Stat label="Destroyed" value={money(destroyed)} hint="Taken out of wallets" />
              <Stat label="Net" value={money(created - destroyed)} hint="Change of the supply" />
            </div>
            <div className="split">
              <Card title="Created and destroyed">
                <DayBars
                  legend={['Created', 'Destroyed']}
                  format={formatPlotted}
                  days={daily.map((total) => ({ day: total.day, values: [plotted(total.created), plotted(total.destroyed)] }))}
                />
              </Card>
              <Card title="Supply at the day’s end">
                <DayLine
                  name="Supply"
                  format={formatPlotted}
                  days={daily.map((total) => ({ day: total.day, value: plotted(total.supply) }))}
                />
              </Card>
              <Card title="Sources and sinks" flush>
                <Table
                  label="Sources and sinks"
                  rows={sources}
                  rowKey={(total) => total.key}
                  empty={<Empty title="No money moved in this period" />}
                  columns={[
                    {
                      header: 'Source',
                      cell: ({ cause, source }) => (
                        <>
                          {causes[cause]}
                          <div className="muted small breakable">{source}</div>
                        </>
                      ),
                    },
                    { header: 'Created', numeric: true, cell: (total) => formatCents(total.created) },
                    { header: 'Destroyed', numeric: true, cell: (total) => formatCents(total.destroyed) },
                  ]}
                />
              </Card>
              <LargestWallets currency={currency.key} supply={supply} moved={created + destroyed} />
            </div>
          </>
        )
      }}
    </Loaded>
  )
}

const percent = new Intl.NumberFormat('en', { style: 'percent', maximumFractionDigits: 1 })

/** The query reads every holding, so it does not poll: it runs again when `moved`, the money that has changed hands, grows. */
function LargestWallets({ currency, supply, moved }: { currency: string; supply: bigint; moved: bigint }) {
  const query = useQuery(LargestWalletsDocument, { ...useWorld(), currency })
  useOnChange(String(moved), query.refetch)
  const share = (balance: string) => (supply > 0n ? percent.format(Math.min(1, Number(toCents(balance)) / Number(supply))) : '—')
  return (
    <Card title="Largest holders" flush>
      <Loaded query={query}>
        {({ setting }) => (
          <Table
            label="Largest holders"
            rows={setting?.largestWallets ?? []}
            rowKey={({ player }) => player.key}
            empty={<Empty title="Nobody holds any" />}
            columns={[
              {
                header: 'Player',
                cell: ({ player }) => (
                  <>
                    <KeyLink screen="players" of={player.key} />
                    <div className="muted small breakable">
                      <bdi>{player.displayName}</bdi>
                    </div>
                  </>
                ),
              },
              { header: 'Balance', numeric: true, cell: ({ balance }) => formatMoney(balance) },
              { header: 'Share', numeric: true, cell: ({ balance }) => share(balance) },
            ]}
          />
        )}
      </Loaded>
    </Card>
  )
}
