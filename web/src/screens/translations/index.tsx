import { useQuery } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { languageName, Loaded, Page } from '@/ui'
import { EditButton } from '../drafts/Start'
import { Coverage } from './Coverage'
import { LanguageTexts, useTextFilter, type LanguageProps } from './LanguageTexts'
import { exportOfNode, PoButton } from './PoButton'
import { LanguageTextsDocument, SettingCoverageDocument } from './translations.generated'

export default function Translations() {
  const world = useWorld()
  const query = useQuery(SettingCoverageDocument, world)
  const revision = query.data?.setting?.revision
  return (
    <Page
      title="Translations"
      actions={<EditButton page="/translations" forTranslators />}
      description={
        revision && `How much of the current release can be read in each language. It is written in ${languageName(revision.sourceLocale)}.`
      }
    >
      <Loaded query={query}>
        {() =>
          revision && (
            <Coverage languages={revision.translationCoverages}>{(language) => <Texts {...language} id={revision.id} />}</Coverage>
          )
        }
      </Loaded>
      <p className="muted small">
        These translations live in the packages. Change them in a draft, or with <code>lorekeep translations import</code>.
      </p>
    </Page>
  )
}

function Texts({ id, ...language }: LanguageProps & { id: string }) {
  const { setting } = useWorld()
  const filter = useTextFilter(language)
  const query = useQuery(LanguageTextsDocument, { id, ...filter.variables })
  const node = query.data?.node
  const coverage = node && 'translationCoverage' in node ? node.translationCoverage : null
  return (
    <LanguageTexts {...{ filter, query, coverage }} actions={<PoButton name={setting} load={() => exportOfNode(id, language.locale)} />} />
  )
}
