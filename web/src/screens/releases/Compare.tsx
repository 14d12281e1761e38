import { useQuery } from '@/api/hooks'
import { setParams, useParam } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Button, Empty, Loaded, Select, shortHash, usePaging } from '@/ui'
import { DiffBetween } from './Diff'
import { RevisionChoicesDocument, type RevisionChoicesQuery } from './releases.generated'

export function Compare() {
  const query = useQuery(RevisionChoicesDocument, useWorld())
  return <Loaded query={query}>{({ setting }) => setting && <Comparison setting={setting} />}</Loaded>
}

function Comparison({ setting }: { setting: NonNullable<RevisionChoicesQuery['setting']> }) {
  const revisions = setting.revisions.nodes
  const [to] = useParam('to', setting.revision?.hash)
  const [from] = useParam(
    'from',
    [...setting.releases.nodes.map(({ revision }) => revision), ...revisions].find(({ hash }) => hash !== to)?.hash,
  )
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
        <Select label="From" value={from} onChange={(hash) => setParams({ from: hash, to })} options={options} />
        <Select label="To" value={to} onChange={(hash) => setParams({ from, to: hash })} options={options} />
        <Button onClick={() => setParams({ from: to, to: from })}>Swap</Button>
      </div>
      <DiffBetween from={from} to={to} paging={paging} />
    </>
  )
}
