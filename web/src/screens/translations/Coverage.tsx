import { Fragment, useState, type ReactNode } from 'react'
import { setParams, useParam } from '@/shell/navigation'
import { Badge, Button, Card, Empty, formatCount, FormDialog, languageName, Meter, Table, TextField, type Tone } from '@/ui'
import type { LanguageProps } from './LanguageTexts'
import type { CoverageCountsFragment } from './translations.generated'
import './translations.css'

export const tagPattern = '[A-Za-z]{2,3}([\\-_][A-Za-z0-9]{2,8})*'

export function showLanguage(tag: string) {
  if (new URLSearchParams(location.search).get('locale') !== tag) setParams({ locale: tag, list: null })
}

interface Props {
  languages: CoverageCountsFragment[]
  /** The language to show if the address names none; by default the first. */
  firstLocale?: string
  action?: ReactNode
  children: (language: LanguageProps) => ReactNode
}

/** The languages of a revision, a draft or a library's ruleset, above the texts of the chosen one. */
export function Coverage({ languages, firstLocale = languages[0]?.locale, action, children }: Props) {
  const [locale] = useParam('locale', firstLocale)
  const [starting, setStarting] = useState(false)
  const counts = languages.find((candidate) => candidate.locale === locale)
  return (
    <>
      <Card
        title="Languages"
        flush
        actions={
          <>
            {action}
            <Button onClick={() => setStarting(true)}>Start a language</Button>
          </>
        }
      >
        <Table
          label="Coverage"
          rows={languages}
          rowKey={(row) => row.locale}
          empty={<Empty title="No translations yet">Start a language to see its texts, or to get its PO file for Poedit or Weblate.</Empty>}
          columns={[
            {
              header: 'Language',
              cell: (row) => (
                <button
                  type="button"
                  className="language-name"
                  aria-pressed={row.locale === locale}
                  onClick={() => showLanguage(row.locale)}
                >
                  {languageName(row.locale)}
                </button>
              ),
            },
            { header: 'Translated', cell: (row) => <Progress {...row} /> },
            { header: 'Missing', numeric: true, cell: (row) => <Count value={row.missingCount} tone="warn" /> },
            { header: 'Stale', numeric: true, cell: (row) => <Count value={row.staleCount} tone="warn" /> },
            { header: 'Wrong tokens', numeric: true, wide: true, cell: (row) => <Count value={row.tokenMismatchCount} tone="bad" /> },
          ]}
        />
      </Card>
      {locale && <Fragment key={locale}>{children({ locale, counts })}</Fragment>}
      {starting && <StartDialog onClose={() => setStarting(false)} />}
    </>
  )
}

function Progress({ translatedCount, textCount }: CoverageCountsFragment) {
  // Rounded down, so that 100% means that nothing is missing.
  const percent = textCount === 0 ? 100 : Math.floor((100 * translatedCount) / textCount)
  return (
    <span className="coverage">
      <strong>{percent}%</strong>
      <Meter value={translatedCount} max={textCount} />
      <span className="muted small wide-only">{`${formatCount(translatedCount)} of ${formatCount(textCount)}`}</span>
    </span>
  )
}

function Count({ value, tone }: { value: number; tone: Tone }) {
  return value > 0 ? <Badge tone={tone}>{formatCount(value)}</Badge> : <span className="muted">0</span>
}

function StartDialog({ onClose }: { onClose: () => void }) {
  const [tag, setTag] = useState('')
  function submit() {
    const [language = '', ...rest] = tag.split(/[-_]/)
    // Spelled as the server will: a region in capitals, and a script with one.
    const spelled = rest.map((part) =>
      part.length === 2 ? part.toUpperCase() : part.toLowerCase().replace(/^[a-z](?=[a-z]{3}$)/, (first) => first.toUpperCase()),
    )
    showLanguage([language.toLowerCase(), ...spelled].join('-'))
    onClose()
  }
  return (
    <FormDialog title="Start a language" submitLabel="Show its texts" onSubmit={submit} onClose={onClose}>
      <TextField
        label="Language tag"
        hint="Such as de or pt-BR. Nothing is stored until it has a translation."
        required
        pattern={tagPattern}
        value={tag}
        onChange={setTag}
      />
    </FormDialog>
  )
}
