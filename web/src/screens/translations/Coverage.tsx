import { useState, type ReactNode } from 'react'
import { setParams, useParam } from '@/shell/navigation'
import { Badge, Button, Card, Empty, formatCount, FormDialog, languageName, Meter, Table, TextField, type Tone } from '@/ui'
import { LanguageTexts } from './LanguageTexts'
import { PoButton, type Subject } from './PoButton'
import type { CoverageCountsFragment } from './translations.generated'
import './translations.css'

/** The languages of a revision or of a library's ruleset, above the texts of the chosen one. */
export function Coverage({ subject, languages, action }: { subject: Subject; languages: CoverageCountsFragment[]; action?: ReactNode }) {
  const [locale] = useParam('locale', languages[0]?.locale)
  const [starting, setStarting] = useState(false)
  const choose = (tag: string) => setParams({ locale: tag, list: null })
  const language = languages.find((candidate) => candidate.locale === locale)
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
          empty={<Empty title="No translations yet">Start a language to get its PO file for Poedit or Weblate.</Empty>}
          columns={[
            {
              header: 'Language',
              cell: (row) => (
                <button type="button" className="language-name" aria-pressed={row.locale === locale} onClick={() => choose(row.locale)}>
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
      {locale && (
        <LanguageTexts
          key={locale}
          id={subject.id}
          locale={locale}
          firstList={language?.missingCount === 0 ? 'all' : 'missing'}
          action={<PoButton subject={subject} locale={locale} />}
        />
      )}
      {starting && <StartDialog onChoose={choose} onClose={() => setStarting(false)} />}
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

function StartDialog({ onChoose, onClose }: { onChoose: (tag: string) => void; onClose: () => void }) {
  const [tag, setTag] = useState('')
  function submit() {
    onChoose(tag)
    onClose()
  }
  return (
    <FormDialog title="Start a language" submitLabel="Show its texts" onSubmit={submit} onClose={onClose}>
      <TextField
        label="Language tag"
        hint="Such as de or pt-BR. Nothing is stored until its translations are imported."
        required
        pattern="[A-Za-z]{2,3}([\-_][A-Za-z0-9]{2,8})*"
        value={tag}
        onChange={setTag}
      />
    </FormDialog>
  )
}
