import { useState } from 'react'
import { ok, useMutation, useQuery } from '@/api/hooks'
import { Link } from '@/shell/navigation'
import { useCanChangeLibrary } from '@/shell/session'
import { Badge, Button, Card, FormDialog, Hash, Loaded, Pager, Table, Time, toast, usePaging } from '@/ui'
import { RulesetMakeCurrentDocument, RulesetVersionListDocument } from './rulesets.generated'

export function Versions({ rulesetKey }: { rulesetKey: string }) {
  const editable = useCanChangeLibrary()
  const paging = usePaging()
  const query = useQuery(RulesetVersionListDocument, { key: rulesetKey, after: paging.after })
  const [chosen, setChosen] = useState<number | null>(null)
  return (
    <Card title="Versions" flush>
      <Loaded query={query}>
        {({ rulesetVersions }) => (
          <>
            <Table
              label="Versions"
              rows={rulesetVersions.nodes}
              rowKey={(row) => String(row.version)}
              columns={[
                {
                  header: 'Version',
                  cell: ({ version }) => (
                    <Link href={`/rulesets/${encodeURIComponent(rulesetKey)}?version=${version}`}>Version {version}</Link>
                  ),
                },
                { header: 'Hash', wide: true, cell: (row) => <Hash value={row.hash} /> },
                { header: 'From', wide: true, cell: (row) => (row.origin === 'CATALOG' ? 'The catalog' : 'A file') },
                { header: 'Added', wide: true, cell: (row) => <Time value={row.importedAt} /> },
                {
                  header: 'Translations',
                  cell: (row) =>
                    [...row.locales, ...row.packs.flatMap(({ locale, failure }) => (failure ? `${locale} (failed: ${failure})` : []))].join(
                      ', ',
                    ) || 'None',
                },
                {
                  header: '',
                  cell: (row) =>
                    row.isCurrent ? (
                      <Badge tone="good">Current</Badge>
                    ) : (
                      editable && (
                        <Button small onClick={() => setChosen(row.version)}>
                          Make current
                        </Button>
                      )
                    ),
                },
              ]}
            />
            <Pager paging={paging} connection={rulesetVersions} />
          </>
        )}
      </Loaded>
      {chosen !== null && <MakeCurrentDialog ruleset={rulesetKey} version={chosen} onClose={() => setChosen(null)} />}
    </Card>
  )
}

function MakeCurrentDialog({ ruleset, version, onClose }: { ruleset: string; version: number; onClose: () => void }) {
  const change = useMutation(RulesetMakeCurrentDocument)
  async function submit() {
    if (!ok(await change.run({ input: { ruleset, version } }))) return
    toast(`Version ${version} is current`)
    onClose()
  }
  return (
    <FormDialog
      title={`Make version ${version} current`}
      submitLabel="Make current"
      onSubmit={submit}
      onClose={onClose}
      pending={change.pending}
      error={change.error}
    >
      <p>Readers who name no version get this one from now on.</p>
    </FormDialog>
  )
}
