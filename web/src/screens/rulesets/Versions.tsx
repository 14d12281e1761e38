import { useState } from 'react'
import { request } from '@/api/client'
import { ok, useMutation, useQuery } from '@/api/hooks'
import { Link } from '@/shell/navigation'
import { useCanChangeLibrary } from '@/shell/session'
import { Badge, Button, Card, FormDialog, Hash, languageName, Loaded, Notice, Pager, Table, Time, toast, usePaging } from '@/ui'
import { SheetDryRun, useSheetDryRun } from './migration/DryRun'
import { missingPacks } from './Packs'
import {
  RulesetMakeCurrentDocument,
  RulesetPacksFetchDocument,
  RulesetVersionListDocument,
  VersionDryRunDocument,
  type RulesetVersionListQuery,
} from './rulesets.generated'

type Version = RulesetVersionListQuery['rulesetVersions']['nodes'][number]

export function Versions({ rulesetKey }: { rulesetKey: string }) {
  const editable = useCanChangeLibrary()
  const paging = usePaging()
  const query = useQuery(RulesetVersionListDocument, { key: rulesetKey, after: paging.after })
  const [chosen, setChosen] = useState<Version>()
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
                  cell: languagesOf,
                },
                {
                  header: '',
                  cell: (row) =>
                    row.isCurrent ? (
                      <Badge tone="good">Current</Badge>
                    ) : (
                      editable && (
                        <Button small onClick={() => setChosen(row)}>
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
      {chosen && <MakeCurrentDialog chosen={chosen} onClose={() => setChosen(undefined)} />}
    </Card>
  )
}

function languagesOf(version: Version): string {
  const missing = missingPacks(version).map(({ locale, failure }) => `${locale} (${failure ? 'failed' : 'not fetched'})`)
  return [...version.locales, ...missing].join(', ') || 'None'
}

function MakeCurrentDialog({ chosen, onClose }: { chosen: Version; onClose: () => void }) {
  const { key, version } = chosen
  const change = useMutation(RulesetMakeCurrentDocument)
  const fetchPacks = useMutation(RulesetPacksFetchDocument)
  const dryRun = useSheetDryRun([key, version], async (signal) => {
    const { ruleset } = await request(VersionDryRunDocument, { key, version }, { signal })
    return { reports: [ruleset?.sheetDryRun] }
  })
  const missing = missingPacks(chosen).map(({ locale }) => languageName(locale))
  async function submit() {
    if (!ok(await change.run({ input: { ruleset: key, version } }))) return
    toast(`Version ${version} is current`)
    // The page says which packs are still missing afterwards.
    if (missing.length > 0) await fetchPacks.run({ ruleset: key })
    onClose()
  }
  return (
    <FormDialog
      wide
      title={`Make version ${version} current`}
      submitLabel="Make current"
      onSubmit={submit}
      onClose={onClose}
      pending={change.pending || fetchPacks.pending}
      disabled={dryRun.isFetching}
      error={change.error}
    >
      <p>Readers who name no version get this one from now on, and so do the players’ sheets outside runs.</p>
      {missing.length > 0 && (
        <Notice tone="warn">
          Its language packs will be fetched from the catalog again: {missing.join(', ')}. If the catalog no longer has one, that language
          reads in English.
        </Notice>
      )}
      <SheetDryRun query={dryRun} />
    </FormDialog>
  )
}
