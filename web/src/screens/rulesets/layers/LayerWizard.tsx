import { useQuery } from '@/api/hooks'
import { useParam } from '@/shell/navigation'
import { Button, Card, Checkbox, Empty, languageOptions, Loaded, Message, Notice, Select, Translated } from '@/ui'
import { useChosenLayers } from '../choice'
import { Comparison } from '../Comparison'
import type { RulesetHeadFragment } from '../rulesets.generated'
import { CatalogComparison } from './CatalogComparison'
import { ChangeCount } from './ChangeCount'
import { LayerViewDocument, type LayerSwitchFragment } from './layers.generated'
import { compareViews, narrow } from './outline'

export function LayerWizard({ ruleset }: { ruleset: RulesetHeadFragment }) {
  const [layers, setLayers] = useChosenLayers()
  const [asked, setLocale] = useParam('locale', ruleset.sourceLocale)
  // The address may name a language that this version lacks.
  const locale = ruleset.locales.includes(asked) ? asked : ruleset.sourceLocale
  const [only, setOnly] = useParam('only')
  const onlyChanges = only === 'changes'
  const target = { id: ruleset.id, layers, locale }
  const query = useQuery(LayerViewDocument, target)
  const toggle = (key: string, on: boolean) => setLayers(on ? [...layers, key] : layers.filter((other) => other !== key))

  return (
    <Loaded query={query}>
      {({ node }) => {
        if (node?.__typename !== 'Ruleset') return null
        const { view, base, checkLayers } = node
        const all = compareViews(base, view)
        const changes = all.flatMap(({ pairs }) => pairs).filter((pair) => pair.change).length
        const changedEntries = view.catalogs.reduce((sum, { changed }) => sum + changed.totalCount, 0)
        const sections = narrow(all, onlyChanges)
        return (
          <div className="wizard">
            <Card title="Choices">
              <Select label="Language" value={locale} onChange={setLocale} options={languageOptions(ruleset)} />
              <div className="stack" role="group" aria-label="Layers">
                {checkLayers.toggles.length === 0 && <p className="muted">This ruleset has no layers.</p>}
                {checkLayers.toggles.map((one) => (
                  <Switch
                    key={one.layer.key}
                    toggle={one}
                    language={view}
                    checked={layers.includes(one.layer.key)}
                    onChange={(on) => toggle(one.layer.key, on)}
                  />
                ))}
              </div>
              {view.droppedLayers.map(({ key, message }) => (
                <Notice key={key} tone="warn">
                  <Message text={message} />
                  <Button small onClick={() => toggle(key, false)}>
                    Switch {key} off
                  </Button>
                </Notice>
              ))}
            </Card>
            <div className="stack">
              <div className="spread">
                <h2>
                  In all <ChangeCount count={changes + changedEntries} />
                </h2>
                <Checkbox label="Only changes" checked={onlyChanges} onChange={(on) => setOnly(on ? 'changes' : '')} />
              </div>
              <Card
                title={
                  <>
                    Rules <ChangeCount count={changes} />
                  </>
                }
                flush
              >
                {sections.length > 0 ? (
                  <Comparison label="Rules" headings={['Base', 'With the chosen layers']} sections={sections} language={view} />
                ) : (
                  <Empty title="No rule changes">{layers.length === 0 && 'Switch a layer on to see what it does.'}</Empty>
                )}
              </Card>
              {view.catalogs.map((catalog) => (
                <CatalogComparison key={catalog.key} target={target} catalog={catalog} onlyChanges={onlyChanges} />
              ))}
            </div>
          </div>
        )
      }}
    </Loaded>
  )
}

interface SwitchProps {
  toggle: LayerSwitchFragment
  language: { locale: string; direction: string }
  checked: boolean
  onChange: (on: boolean) => void
}

function Switch({ toggle: { layer, isDisabled, obstacle }, language, checked, onChange }: SwitchProps) {
  const reason =
    obstacle?.reason === 'CONFLICT' ? `Conflicts with ${obstacle.blockedBy.map(({ label }) => label).join(', ')}` : obstacle?.message
  const hint = (
    <>
      <Translated text={layer.summary} direction={language.direction} />
      {isDisabled && (
        <span className="layer-obstacle" lang="en" dir="ltr">
          <Message text={reason} />
        </span>
      )}
    </>
  )
  return (
    <div className={checked ? 'layer chosen' : 'layer'} lang={language.locale} dir={language.direction.toLowerCase()}>
      <Checkbox
        label={<Translated text={layer.label} direction={language.direction} />}
        hint={hint}
        checked={checked}
        disabled={isDisabled && !checked}
        onChange={onChange}
      />
    </div>
  )
}
