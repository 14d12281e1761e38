import { useQuery } from '@/api/hooks'
import { setParams, useParam } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Button, Empty, Loaded, Select, shortHash, usePaging } from '@/ui'
import { DiffBetween } from './Diff'
import { polling } from './polling'
import { ReleaseComparisonDocument, RevisionChoicesDocument, type RevisionChoicesQuery } from './releases.generated'
import { SettingChanges } from './SettingChanges'

export function Compare() {
  const query = useQuery(RevisionChoicesDocument, useWorld(), polling)
  return <Loaded query={query}>{({ setting }) => setting && <Comparison setting={setting} />}</Loaded>
}

function Comparison({ setting }: { setting: NonNullable<RevisionChoicesQuery['setting']> }) {
  const revisions = setting.revisions.nodes
  const [to] = useParam('to', setting.revision?.hash)
  const [from] = useParam(
    'from',
    [...setting.releases.nodes.map(({ revision }) => revision), ...revisions].find(({ hash }) => hash !== to)?.hash,
  )
  // A link from the history also names the two releases, whose name and launch may differ.
  const [fromRelease, toRelease] = useParam('releases')[0].split(',')
  const choose = (from: string, to: string, releases: string | null = null) => setParams({ from, to, releases })
  const paging = usePaging()
  if (!from) return <Empty title="There is only one revision">Publish a change, and compare the two here.</Empty>

  const options = [...new Set([...revisions.map(({ hash }) => hash), from, to])].map((hash) => {
    const published = revisions.find((revision) => revision.hash === hash)?.publishedAt
    const channels = setting.channels.filter(({ revision }) => revision?.hash === hash).map(({ channel }) => channel)
    const when = published && new Date(published).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })
    return { value: hash, label: [shortHash(hash), channels.join(', '), when].filter(Boolean).join(' · ') }
  })
  return (
    <>
      <div className="toolbar fill">
        <Select label="From" value={from} onChange={(hash) => choose(hash, to)} options={options} />
        <Select label="To" value={to} onChange={(hash) => choose(from, hash)} options={options} />
        <Button onClick={() => choose(to, from, toRelease ? `${toRelease},${fromRelease}` : null)}>Swap</Button>
      </div>
      {fromRelease && toRelease && <SettingChangesBetween from={fromRelease} to={toRelease} />}
      <DiffBetween from={from} to={to} paging={paging} />
    </>
  )
}

function SettingChangesBetween(releases: { from: string; to: string }) {
  const query = useQuery(ReleaseComparisonDocument, { ...useWorld(), ...releases, withWarnings: false })
  return <Loaded query={query}>{({ setting }) => <SettingChanges changes={setting?.releaseDiff?.settingChanges ?? []} />}</Loaded>
}
