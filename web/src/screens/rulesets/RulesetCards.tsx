import { useQuery } from '@/api/hooks'
import { Link } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Badge, Card, Empty, Facts, Loaded, Page, Pager, usePaging } from '@/ui'
import { SettingRulesetsDocument, type RulesetCardFragment } from './rulesets.generated'

export function SettingRulesets() {
  const paging = usePaging()
  const query = useQuery(SettingRulesetsDocument, { ...useWorld(), after: paging.after })
  return (
    <Page
      title="Rulesets"
      description={
        <>
          Those that this release’s packages define. Others are imported or installed in the <Link href="~/library">library</Link>.
        </>
      }
    >
      <Loaded query={query}>
        {({ setting }) =>
          setting?.revision?.rulesets.nodes.length ? (
            <>
              <RulesetCards rulesets={setting.revision.rulesets.nodes} base="" />
              <Pager paging={paging} connection={setting.revision.rulesets} />
            </>
          ) : (
            <Empty title="This release defines no ruleset">
              Add a definition of kind <code>rulesets</code> to a package, and publish it.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  )
}

export function RulesetCards({ rulesets, base }: { rulesets: RulesetCardFragment[]; base: string }) {
  return (
    <div className="ruleset-cards">
      {rulesets.map(({ key, version, view, sourceLocale, locales, libraryVersion }) => (
        <Card
          key={key}
          title={<Link href={`${base}/${encodeURIComponent(key)}`}>{view.name}</Link>}
          actions={<Badge>Version {version}</Badge>}
        >
          <p dir="auto">{view.coverage.summary}</p>
          <Facts
            items={[
              ['Layers', view.layers.length || 'None'],
              ['Languages', [sourceLocale, ...locales].join(', ')],
              ['From', !libraryVersion ? 'This release' : libraryVersion.origin === 'CATALOG' ? 'The catalog' : 'A file'],
            ]}
          />
        </Card>
      ))}
    </div>
  )
}
