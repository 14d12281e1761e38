import { useManualQuery } from '@/api/hooks'
import { useOptionalWorld } from '@/shell/world'
import { Button, Card, ErrorNotice, formatCount, plural, Table } from '@/ui'
import { MigrationSurveyDocument } from './migration.generated'

/** A dry run on every stored sheet. It reads them all, so it runs only when the button is pressed. */
export function Survey({ id }: { id: string }) {
  const world = useOptionalWorld()
  const survey = useManualQuery(MigrationSurveyDocument)
  const node = survey.data?.node
  return (
    <Card
      title="Stored sheets"
      actions={
        <Button busy={survey.pending} onClick={() => survey.run({ id, ...world })}>
          Try them all
        </Button>
      }
    >
      <ErrorNotice error={survey.error} />
      {node?.__typename === 'Ruleset' ? (
        <>
          <p>
            Read {plural(node.sheetDryRun.sheetCount, 'sheet')}: {formatCount(node.sheetDryRun.outdatedCount)} in an older layout,{' '}
            {formatCount(node.sheetDryRun.changedCount)} changed by a step.
          </p>
          <Table
            label="Steps on stored sheets"
            rows={node.sheetDryRun.steps}
            rowKey={({ step }) => `${step.fromLayout} ${step.index}`}
            empty={null}
            columns={[
              { header: 'Step', cell: (row) => row.step.description },
              { header: 'Sheets', numeric: true, cell: (row) => formatCount(row.touchedCount) },
              { header: 'Fall back', numeric: true, cell: (row) => formatCount(row.elseCount) },
              { header: 'Target taken', numeric: true, cell: (row) => formatCount(row.targetTakenCount) },
              { header: 'Lose a value', numeric: true, cell: (row) => formatCount(row.droppedCount) },
            ]}
          />
        </>
      ) : (
        <p className="muted">See what this version would do to the players’ sheets. Nothing is changed.</p>
      )}
    </Card>
  )
}
