import { useQuery } from '@/api/hooks'
import { Link, useParam } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Hash, languageName, Notice, Select } from '@/ui'
import { ContentKindsDocument } from './content.generated'

/** The revision and language that the address asks for, and links that keep them. */
export function useScope() {
  const world = useWorld()
  const [revision] = useParam('revision')
  const [locale] = useParam('locale')
  function href(path: string, params: Record<string, string> = {}) {
    const search = new URLSearchParams(Object.entries({ ...params, revision, locale }).filter(([, value]) => value)).toString()
    return path + (search && `?${search}`)
  }
  return { variables: { ...world, revision: revision || null, locale: locale || null }, href }
}

export function useKinds() {
  const { setting, channel, revision } = useScope().variables
  return useQuery(ContentKindsDocument, { setting, channel, revision })
}

export function LanguageSelect({ kinds }: { kinds: ReturnType<typeof useKinds> }) {
  const [locale, setLocale] = useParam('locale')
  const setting = kinds.data?.setting
  const others = setting?.revision?.locales.filter((tag) => tag !== setting.sourceLocale) ?? []
  if (!setting || others.length === 0) return null
  const options = [
    { value: '', label: languageName(setting.sourceLocale) },
    ...others.map((tag) => ({ value: tag, label: languageName(tag) })),
  ]
  return <Select label="Language" hideLabel value={locale} onChange={setLocale} options={options} />
}

export function PinnedRevision() {
  const [revision] = useParam('revision')
  if (!revision) return null
  return (
    <Notice tone="accent">
      This is revision <Hash value={revision} />. <Link href="/">Follow the channel’s current one</Link>
    </Notice>
  )
}
