import { useState } from 'react'
import { Button, Empty, formatCount, languageName, plural, Table } from '@/ui'
import type { Editor, Entry } from './editor'
import { TranslationField, type Language } from './TranslationField'
import type { AddressFragment, EditableTextFragment, StaleTextFragment } from './translations.generated'

interface Props {
  language: Language
  editor?: Editor
}

const describe = ({ kind, key, pointer }: AddressFragment) => `${kind} › ${key} › ${pointer}`

function sharedEntry({ source, text, ownText, sharedPlace }: EditableTextFragment): Entry {
  return { source, text: text ?? '', ownText, place: sharedPlace, onlyHere: false }
}

interface TextsProps extends Props {
  texts: EditableTextFragment[]
  empty: string
  onType: (source: string) => void
}

/** Source texts beside their translations. */
export function TextsTable({ texts, empty, onType, ...props }: TextsProps) {
  const [started, setStarted] = useState<{ source: string; place: AddressFragment }>()
  return (
    <Table
      label="Texts"
      rows={texts}
      rowKey={(row) => row.source}
      empty={<Empty title={empty} />}
      columns={[
        {
          header: 'Source',
          cell: (row) => (
            <>
              <div dir="auto">{row.source}</div>
              <Places text={row} onOverride={props.editor?.canOverride ? (place) => setStarted({ ...row, place }) : undefined} />
            </>
          ),
        },
        {
          header: 'Translation',
          cell: (row) => (
            <Translations
              {...props}
              text={row}
              started={started?.source === row.source ? started.place : undefined}
              onType={() => onType(row.source)}
            />
          ),
        },
      ]}
    />
  )
}

function Places({ text, onOverride }: { text: EditableTextFragment; onOverride?: (place: AddressFragment) => void }) {
  const [first] = text.places
  if (text.placeCount === 1) return first && <div className="muted small">{describe(first)}</div>
  return (
    <details className="places muted small">
      <summary>{plural(text.placeCount, 'place')}</summary>
      <ul>
        {text.places.map((place) => (
          <li key={describe(place)}>
            {describe(place)}
            {onOverride && !isOverridden(text, place) && (
              <Button small variant="ghost" aria-label={`Translate only here: ${describe(place)}`} onClick={() => onOverride(place)}>
                Translate only here
              </Button>
            )}
          </li>
        ))}
        {text.placeCount > text.places.length && <li>and {formatCount(text.placeCount - text.places.length)} more</li>}
      </ul>
    </details>
  )
}

function isOverridden({ overrides }: EditableTextFragment, place: AddressFragment): boolean {
  return overrides.some((override) => `${describe(place)}/`.startsWith(`${describe(override.place)}/`))
}

interface TranslationsProps extends Props {
  text: EditableTextFragment
  /** The place for which the person has asked to write an override. */
  started?: AddressFragment
  onType: () => void
}

function Translations({ text, started, ...props }: TranslationsProps) {
  const overrides: Entry[] = text.overrides.map((override) => ({
    ...override,
    ownText: override.isInherited ? null : override.text,
    onlyHere: true,
  }))
  const shared = sharedEntry(text)
  if (started && !isOverridden(text, started)) {
    overrides.push({ ...shared, place: started, onlyHere: true })
    // A change at that place would reach its new override, so the shared translation is changed at another.
    shared.place = text.places.find((place) => describe(place) !== describe(started) && !isOverridden(text, place)) ?? null
  }
  const notes = [
    text.sharedPlaceCount > 1 && `Shared by ${plural(text.sharedPlaceCount, 'place')}.`,
    text.locale && text.locale !== props.language.locale && `Taken from ${languageName(text.locale)}.`,
  ]
  return (
    <>
      {shared.place && (
        <TranslationField {...props} entry={shared} label={`Translation of ${text.source}`} note={notes.filter(Boolean).join(' ')} />
      )}
      {overrides.map((entry) => {
        const where = entry.place ? describe(entry.place) : ''
        const list = entry.separator ? ` It is a list, divided by ${entry.separator.trim() || 'line breaks'}.` : ''
        return (
          <TranslationField
            {...props}
            key={where}
            entry={entry}
            label={`Translation at ${where}`}
            note={`Only at ${where}.${list}`}
            autoFocus={entry.place === started}
          />
        )
      })}
    </>
  )
}

/** Translations that nothing uses, each beside the text that its source has likely become. */
export function StaleTable({ stale, language, editor }: Props & { stale: StaleTextFragment[] }) {
  function actions({ source, text, likelyText }: StaleTextFragment) {
    if (!editor) return null
    const likely = likelyText && sharedEntry(likelyText)
    const own = source === null ? null : { source, text, ownText: text, place: null, onlyHere: false }
    return (
      <div className="row">
        {likely && (
          <Button small disabled={editor.typed(likely) === text} onClick={() => editor.save(likely, text)}>
            Use it there
          </Button>
        )}
        {own && editor.canDeleteStale && (
          <Button small disabled={editor.typed(own) === ''} onClick={() => editor.save(own, '')}>
            Delete
          </Button>
        )}
      </div>
    )
  }
  return (
    <Table
      label="Stale translations"
      rows={stale}
      rowKey={(row) => JSON.stringify([row.source, row.place])}
      empty={<Empty title="Nothing is stale">Every translation belongs to a text that is in use.</Empty>}
      columns={[
        { header: 'No longer used', cell: (row) => row.source ?? (row.place && describe(row.place)) },
        {
          header: 'Translation',
          cell: (row) => (
            <div lang={language.locale} dir={language.direction.toLowerCase()}>
              {row.text}
            </div>
          ),
        },
        {
          header: 'Has likely become',
          cell: (row) => (
            <div className="translation">
              <div dir="auto">{row.likelyText?.source ?? '—'}</div>
              {actions(row)}
            </div>
          ),
        },
      ]}
    />
  )
}
