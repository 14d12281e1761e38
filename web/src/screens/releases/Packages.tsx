import { useQuery } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { Card, formatCount, Hash, Loaded, Table } from '@/ui'
import { PackageGraph } from './PackageGraph'
import { PackagesDocument } from './releases.generated'

export function Packages() {
  const query = useQuery(PackagesDocument, useWorld())
  return (
    <Loaded query={query}>
      {({ setting }) => {
        const { packages = [], artifacts = [] } = setting?.revision?.bundle ?? {}
        return (
          <>
            <Card title="Dependencies" actions={<span className="muted small">An arrow points at what a package needs.</span>}>
              <PackageGraph packages={packages} />
            </Card>
            <Card title="Packages, in the order applied" flush>
              <Table
                label="Packages"
                rows={packages}
                rowKey={({ key }) => key}
                columns={[
                  { header: 'Package', cell: ({ key }) => <strong>{key}</strong> },
                  { header: 'Version', cell: ({ version }) => version },
                  {
                    header: 'Needs',
                    cell: ({ dependencies }) =>
                      dependencies.map(({ key, range }) => `${key} ${range}`).join(', ') || <span className="muted">Nothing</span>,
                  },
                ]}
              />
            </Card>
            <Card title="Artifacts" flush>
              <Table
                label="Artifacts"
                rows={artifacts}
                rowKey={({ path }) => path}
                columns={[
                  { header: 'Path', cell: ({ path }) => <code>{path}</code> },
                  { header: 'Kind', wide: true, cell: ({ kind }) => kind },
                  { header: 'Hash', wide: true, cell: ({ hash }) => <Hash value={hash} /> },
                  { header: 'Definitions', numeric: true, cell: ({ definitionCount }) => formatCount(definitionCount) },
                ]}
              />
            </Card>
          </>
        )
      }}
    </Loaded>
  )
}
