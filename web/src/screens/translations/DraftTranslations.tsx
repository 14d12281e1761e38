import { request } from '@/api/client'
import { ok, useMutation } from '@/api/hooks'
import type { Json } from '@/api/json'
import { useSession } from '@/shell/session'
import { languageName, Loaded, Notice } from '@/ui'
import { useChangesSince, useDraft, useDraftQuery } from '../drafts/draft'
import { changeOf, describe } from '../drafts/values'
import { Coverage } from './Coverage'
import { DraftCoveragesDocument, DraftLanguagePoDocument, DraftLanguageTextsDocument, DraftPoUploadDocument } from './draft.generated'
import type { Editor, Entry } from './editor'
import { LanguageTexts, useTextFilter, type LanguageProps } from './LanguageTexts'
import { PoButton } from './PoButton'
import { PoImportButton, type PoOptions, type PoOutcome } from './PoImport'

/** The translations of a draft. */
export default function DraftTranslations() {
  const query = useDraftQuery(DraftCoveragesDocument, {})
  const { locales } = useSession()
  const { canEdit, canTranslate } = useDraft()
  const canImport = canEdit || canTranslate(locales?.[0] ?? '')
  return (
    <Loaded query={query}>
      {({ draft }) =>
        draft && (
          <Coverage languages={draft.translationCoverages} firstLocale={locales?.[0]} action={canImport && <Import />}>
            {(language) => <Texts {...language} />}
          </Coverage>
        )
      }
    </Loaded>
  )
}

function textOf(value: Json | undefined, separator?: string | null): string {
  if (Array.isArray(value)) return value.map((item) => textOf(item)).join(separator ?? '\n')
  return typeof value === 'string' ? value : ''
}

function valueOf(text: string | null, { separator }: Entry): Json | undefined {
  if (!text?.trim()) return undefined
  return separator ? text.split(separator) : text
}

function Import() {
  const { id, outbox } = useDraft()
  const { run, ...state } = useMutation(DraftPoUploadDocument)
  async function send({ file, locale, overwrite, dryRun }: PoOptions): Promise<PoOutcome | undefined> {
    const answer = await run({ input: { draft: id, file, locale, overwrite, dryRun } })
    if (!answer) return undefined
    const { draft, changeCount, changes, diagnostics } = answer.draftTranslationImport
    if (draft && !dryRun && changeCount > 0) outbox.noteSaved(draft.editVersion)
    return {
      refused: !ok(answer),
      locale: changes.find((change) => change.locale)?.locale,
      changeCount,
      changes: changes.map((change) => ({
        subject: describe({ ...change, locale: null }),
        before: textOf(change.before),
        after: textOf(change.after),
      })),
      diagnostics,
    }
  }
  return <PoImportButton {...state} send={send} />
}

function Texts(language: LanguageProps) {
  const { id, settingKey, state, outbox, canTranslate } = useDraft()
  const { locales } = useSession()
  const filter = useTextFilter(language)
  const query = useDraftQuery(DraftLanguageTextsDocument, filter.variables)
  const coverage = query.data?.draft?.translationCoverage
  const locale = coverage?.locale ?? language.locale
  const changes = useChangesSince(query.data?.draft?.editVersion)

  const editor: Editor = {
    typed({ place, onlyHere, separator }) {
      const where = place && describe({ ...place, locale })
      const last = changes.findLast((change) => describe(change) === where && Boolean(change.onlyHere) === onlyHere)
      return last && textOf(last.value, separator)
    },
    save(entry, text) {
      if (!entry.place) return
      const seen = valueOf(editor.typed(entry) ?? entry.ownText, entry)
      outbox.edit([{ ...changeOf(entry.place, seen, valueOf(text, entry)), locale, onlyHere: entry.onlyHere }])
    },
    canOverride: true,
    canDeleteStale: false,
  }
  const load = async () => (await request(DraftLanguagePoDocument, { draft: id, locale })).draft?.translationCoverage
  return (
    <>
      {state === 'OPEN' && locales && !locales.includes(locale) && (
        <Notice>Your key may change only {locales.map(languageName).join(', ')}.</Notice>
      )}
      <LanguageTexts
        {...{ filter, query, coverage }}
        editor={canTranslate(locale) ? editor : undefined}
        actions={<PoButton name={settingKey} load={load} />}
      />
    </>
  )
}
