import { useSegments } from '@/shell/segments'
import { useOptionalWorld } from '@/shell/world'
import { Library } from './Library'
import { SettingRulesets } from './RulesetCards'
import { LibraryRuleset, SettingRuleset } from './RulesetScreen'
import './rulesets.css'

/** A setting's rulesets or, outside a setting, the library's. */
export default function Rulesets() {
  const world = useOptionalWorld()
  const segments = useSegments()
  if (world) {
    const [key, tab] = segments
    return key ? <SettingRuleset key={key} rulesetKey={key} tab={tab} /> : <SettingRulesets />
  }
  const [section, key, tab] = segments
  return section === 'rulesets' && key ? (
    <LibraryRuleset key={key} rulesetKey={key} tab={tab} />
  ) : (
    <Library showsRegistry={section === 'catalog'} />
  )
}
