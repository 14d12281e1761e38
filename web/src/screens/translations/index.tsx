import { useQuery } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { languageName, Loaded, Page } from '@/ui'
import { Coverage } from './Coverage'
import { SettingCoverageDocument } from './translations.generated'

export default function Translations() {
  const world = useWorld()
  const query = useQuery(SettingCoverageDocument, world)
  const revision = query.data?.setting?.revision
  return (
    <Page
      title="Translations"
      description={
        revision && `How much of the current release can be read in each language. It is written in ${languageName(revision.sourceLocale)}.`
      }
    >
      <Loaded query={query}>
        {() => revision && <Coverage subject={{ id: revision.id, key: world.setting }} languages={revision.translationCoverages} />}
      </Loaded>
      <p className="muted small">
        These translations live in the packages. An author brings a finished PO file in with <code>lorekeep translations import</code>, and
        publishes.
      </p>
    </Page>
  )
}
