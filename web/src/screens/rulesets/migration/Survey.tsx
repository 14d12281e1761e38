import { useManualQuery } from '@/api/hooks'
import { useOptionalWorld } from '@/shell/world'
import { Button, Card, ErrorNotice } from '@/ui'
import { DryRunReport } from './DryRun'
import { MigrationSurveyDocument } from './migration.generated'

/** A dry run on every stored sheet. It reads them all, so it runs only when the button is pressed. */
export function Survey({ id }: { id: string }) {
  // Of all channels, so that a ruleset on a test channel is tried on the real players' sheets.
  const setting = useOptionalWorld()?.setting
  const survey = useManualQuery(MigrationSurveyDocument)
  const node = survey.data?.node
  return (
    <Card
      title="Stored sheets"
      actions={
        <Button busy={survey.pending} onClick={() => survey.run({ id, setting })}>
          Try them all
        </Button>
      }
    >
      <ErrorNotice error={survey.error} />
      {node?.__typename === 'Ruleset' ? (
        <DryRunReport report={node.sheetDryRun} />
      ) : (
        <p className="muted">See what this version would do to the players’ sheets on every channel. Nothing is changed.</p>
      )}
    </Card>
  )
}
