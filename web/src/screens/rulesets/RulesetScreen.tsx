import type { ReactNode } from 'react'
import { useQuery } from '@/api/hooks'
import { useParam } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Badge, Empty, Loaded, Page, Tabs } from '@/ui'
import { RulesetTranslations } from '../translations/RulesetTranslations'
import { useChoiceQuery } from './choice'
import { LayerWizard } from './layers/LayerWizard'
import { Migration } from './migration/Migration'
import { MissingPacks } from './Packs'
import { LibraryRulesetDocument, SettingRulesetDocument, type RulesetHeadFragment } from './rulesets.generated'
import { Versions } from './Versions'

interface Props {
  rulesetKey: string
  tab?: string
}

export function SettingRuleset({ rulesetKey, tab }: Props) {
  const query = useQuery(SettingRulesetDocument, { ...useWorld(), key: rulesetKey })
  const base = `/${encodeURIComponent(rulesetKey)}`
  const choice = useChoiceQuery()
  const tabs = [
    { href: base + choice, label: 'Layers' },
    { href: `${base}/migration${choice}`, label: 'Migration' },
  ]
  return (
    <Loaded query={query}>
      {({ setting }) => (
        <Frame ruleset={setting?.revision?.ruleset} parent="Rulesets" tabs={tabs}>
          {(ruleset) => (tab === 'migration' ? <Migration id={ruleset.id} /> : <LayerWizard ruleset={ruleset} />)}
        </Frame>
      )}
    </Loaded>
  )
}

export function LibraryRuleset({ rulesetKey, tab }: Props) {
  const [asked] = useParam('version')
  const version = Number(asked) || null
  const query = useQuery(LibraryRulesetDocument, { key: rulesetKey, version })
  const choice = useChoiceQuery()
  const link = (page: string, label: string) => ({
    href: `/rulesets/${encodeURIComponent(rulesetKey)}${page}${choice}`,
    label,
  })
  const tabs = [link('', 'Layers'), link('/migration', 'Migration'), link('/translations', 'Translations'), link('/versions', 'Versions')]
  function content(ruleset: RulesetHeadFragment) {
    if (tab === 'migration') return <Migration id={ruleset.id} />
    if (tab === 'translations') return <RulesetTranslations key={ruleset.id} ruleset={ruleset} />
    return tab === 'versions' ? <Versions rulesetKey={ruleset.key} /> : <LayerWizard ruleset={ruleset} />
  }
  return (
    <Loaded query={query}>
      {({ ruleset }) => (
        <Frame ruleset={ruleset} parent="Library" tabs={tabs}>
          {(head) => (
            <>
              {ruleset?.libraryVersion && <MissingPacks version={ruleset.libraryVersion} />}
              {content(head)}
            </>
          )}
        </Frame>
      )}
    </Loaded>
  )
}

interface FrameProps {
  ruleset: RulesetHeadFragment | null | undefined
  parent: string
  tabs: { href: string; label: string }[]
  children: (ruleset: RulesetHeadFragment) => ReactNode
}

function Frame({ ruleset, parent, tabs, children }: FrameProps) {
  const crumbs = [{ label: parent, href: '/' }]
  if (!ruleset) {
    return (
      <Page title="No such ruleset" crumbs={crumbs}>
        <Empty title="There is none of that key and version">Go back to the list, and pick one.</Empty>
      </Page>
    )
  }
  return (
    <Page
      title={ruleset.view.name}
      description={ruleset.view.coverage.summary}
      crumbs={crumbs}
      actions={<Badge>Version {ruleset.version}</Badge>}
    >
      <Tabs label="Ruleset" tabs={tabs} />
      {children(ruleset)}
    </Page>
  )
}
