import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import { ErrorNotice, formatCount, Notice, plural, Table } from '@/ui'
import { Problems } from '../Problems'
import type { RulesetProblemFragment } from '../rulesets.generated'
import type { DryRunFragment } from './migration.generated'
import { Outcome } from './Outcome'
import './migration.css'

/** A report for each ruleset that was tried on the stored sheets, and the problems of one that could not be tried. */
export interface DryRuns {
  reports: (DryRunFragment | null | undefined)[]
  problems?: RulesetProblemFragment[]
}

/** Tries rulesets on the stored sheets, unless the key is null. That reads every sheet, so it runs once for each key. */
export function useSheetDryRun(key: unknown[] | null, run: (signal: AbortSignal) => Promise<DryRuns>) {
  return useQuery({
    queryKey: ['sheetDryRun', key],
    queryFn: ({ signal }) => run(signal),
    enabled: key !== null,
    staleTime: Infinity,
    retry: false,
  })
}

export function SheetDryRun({ query: { data, error, isFetching, refetch } }: { query: UseQueryResult<DryRuns> }) {
  if (isFetching) {
    return (
      <p className="row muted" role="status">
        <span className="spinner" /> Trying the new rules on the stored sheets. Nothing is changed.
      </p>
    )
  }
  return (
    <>
      <ErrorNotice error={error && { message: `The stored sheets could not be tried: ${error.message}` }} retry={() => void refetch()} />
      <Problems problems={data?.problems} />
      {data?.reports.map((report) => report && <DryRunReport key={report.rulesetKey} report={report} />)}
    </>
  )
}

export function DryRunReport({ report }: { report: DryRunFragment }) {
  const { rulesetKey, rulesetVersion, sheetCount, inRunCount, newerCount, tooLargeCount } = report
  const steps = report.steps.filter(({ touchedCount }) => touchedCount > 0)
  return (
    <section className="stack" aria-label={`Dry run of ${rulesetKey}`}>
      <p>
        Version {rulesetVersion} of <code>{rulesetKey}</code> was tried on {plural(sheetCount, 'stored sheet')}
        {sheetCount > 0 &&
          `: ${formatCount(report.outdatedCount)} in an older layout, ${formatCount(report.changedCount)} changed by a step`}
        .{newerCount > 0 && ` No step touches the ${plural(newerCount, 'sheet')} in a newer layout.`}
        {inRunCount > 0 &&
          ` Runs hold ${plural(inRunCount, 'sheet')}. Such a sheet migrates only if it is copied, or its run adopts these rules.`}
      </p>
      {tooLargeCount > 0 && (
        <Notice tone="warn">
          {plural(tooLargeCount, 'sheet')} would grow past the size limit. The next edit of such a sheet must also shrink it.
        </Notice>
      )}
      {steps.map((step) => (
        <Step key={`${step.step.fromLayout} ${step.step.index}`} step={step} />
      ))}
    </section>
  )
}

const longestValue = 120
const clipped = (text: string) => (text.length > longestValue ? `${text.slice(0, longestValue)}…` : text)

function Step({ step: { step, examples, ...counts } }: { step: DryRunFragment['steps'][number] }) {
  const surprises = [
    counts.elseCount > 0 && `${formatCount(counts.elseCount)} to the fallback`,
    counts.targetTakenCount > 0 && `${formatCount(counts.targetTakenCount)} with the target taken`,
    counts.droppedCount > 0 && `${formatCount(counts.droppedCount)} losing a value`,
  ].filter(Boolean)
  return (
    <details className="card dry-run-step" open={surprises.length > 0}>
      <summary>
        <strong>{step.description}</strong>: {[plural(counts.touchedCount, 'sheet'), ...surprises].join(', ')}
      </summary>
      <Table
        label={`Examples of ${step.description}`}
        rows={examples.map((example, index) => ({ ...example, index }))}
        rowKey={({ index }) => String(index)}
        columns={[
          { header: 'Example', cell: ({ playerKey, index }) => (playerKey ? <bdi>A sheet of {playerKey}</bdi> : `Sheet ${index + 1}`) },
          {
            header: 'Value',
            cell: ({ effect: { value, text } }) => (
              <>
                <code>{clipped(JSON.stringify(value))}</code>
                {text && <div className="muted small">Routed by “{clipped(text)}”</div>}
              </>
            ),
          },
          { header: 'Outcome', cell: ({ effect }) => <Outcome effect={effect} /> },
        ]}
      />
    </details>
  )
}
