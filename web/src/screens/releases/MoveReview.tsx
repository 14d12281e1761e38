import { request } from '@/api/client'
import { useQuery, type Query } from '@/api/hooks'
import { SheetDryRun, useSheetDryRun } from '@/screens/rulesets/migration/DryRun'
import { useWorld } from '@/shell/world'
import { Hash, Loaded, Message, Notice, useLocalPaging } from '@/ui'
import { DiffBetween } from './Diff'
import {
  ReleaseComparisonDocument,
  RevisionSheetDryRunsDocument,
  type ReleaseComparisonQuery,
  type ReleaseRefFragment,
} from './releases.generated'
import { SettingChanges } from './SettingChanges'

export interface Review {
  /** Absent for a new channel. */
  from?: ReleaseRefFragment
  to: ReleaseRefFragment
  query: Query<ReleaseComparisonQuery>
  warnings: string[]
  /** Whether the two releases have the same revision, name and launch. */
  isSame: boolean
}

export function useReview(from: ReleaseRefFragment | undefined, to: ReleaseRefFragment, withWarnings: boolean): Review {
  const world = useWorld()
  const query = useQuery(ReleaseComparisonDocument, from ? { ...world, from: from.id, to: to.id, withWarnings } : null)
  const comparison = query.data?.setting?.releaseDiff
  return {
    ...{ from, to, query },
    warnings: comparison?.warnings?.map(({ message }) => message) ?? [],
    isSame: from?.revision.hash === to.revision.hash && comparison?.settingChanges.length === 0,
  }
}

/** Shows all that replacing one release with another does on a channel. */
export function MoveReview({ channel, review: { from, to, query, warnings, isSame } }: { channel: string; review: Review }) {
  const paging = useLocalPaging(`${from?.id} ${to.id}`)
  if (!channel) return <Notice>Name a channel to see what would change on it.</Notice>
  if (!from) return <Notice tone="accent">This makes a new channel, “{channel}”, with players and stock of its own.</Notice>
  if (isSame) return <Notice>Nothing would change: {channel} already has exactly this.</Notice>
  const hashes = { from: from.revision.hash, to: to.revision.hash }
  return (
    <>
      <h3>
        What changes on {channel}: <Hash value={hashes.from} /> → <Hash value={hashes.to} />
      </h3>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          <Message text={warning} />
        </Notice>
      ))}
      <Loaded query={query}>{({ setting }) => <SettingChanges changes={setting?.releaseDiff?.settingChanges ?? []} />}</Loaded>
      <DiffBetween
        key={`${hashes.from} ${hashes.to}`}
        {...hashes}
        paging={paging}
        ifRulesChange={<Sheets {...hashes} target={channel} />}
      />
    </>
  )
}

function Sheets(compared: { from: string; to: string; target: string }) {
  const variables = { ...useWorld(), ...compared }
  const query = useSheetDryRun([variables], async (signal) => {
    const { setting } = await request(RevisionSheetDryRunsDocument, variables, { signal })
    return { reports: setting?.revision?.diff?.sheetDryRuns ?? [] }
  })
  return <SheetDryRun query={query} />
}
