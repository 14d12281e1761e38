import { useId, type KeyboardEvent } from 'react'
import { Badge } from '@/ui'
import { useTyping } from '../drafts/draft'
import { tokenFaults, type Editor, type Entry } from './editor'

export interface Language {
  locale: string
  direction: string
}

interface Props {
  entry: Entry
  label: string
  language: Language
  /** Without one, the translation can only be read. */
  editor?: Editor
  note?: string
  autoFocus?: boolean
  onType?: () => void
}

/** One translation, with its token check. Leaving the field saves it. */
export function TranslationField({ entry, label, language, editor, note, autoFocus, onType }: Props) {
  const id = useId()
  const typing = useTyping(editor?.typed(entry) ?? entry.text, (text) => editor?.save(entry, text))
  const faults = tokenFaults(entry.source, typing.text)
  const written = { lang: language.locale, dir: language.direction.toLowerCase() }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Escape') typing.cancel()
    if (event.key !== 'Enter' || event.shiftKey) return
    event.preventDefault()
    typing.finish()
    const fields = Array.from(event.currentTarget.closest('table')?.querySelectorAll('textarea') ?? [])
    fields[fields.indexOf(event.currentTarget) + 1]?.focus()
  }
  return (
    <div className="translation">
      {editor ? (
        <textarea
          {...written}
          rows={1}
          aria-label={label}
          aria-invalid={faults !== ''}
          aria-describedby={id}
          placeholder="Missing"
          autoFocus={autoFocus}
          value={typing.text}
          onChange={(event) => {
            typing.change(event.target.value)
            onType?.()
          }}
          onBlur={typing.finish}
          onKeyDown={onKeyDown}
        />
      ) : entry.text ? (
        <div {...written}>{entry.text}</div>
      ) : (
        <Badge tone="warn">Missing</Badge>
      )}
      <div id={id} className="small">
        {faults && <div className="token-faults">It {faults}.</div>}
        {note && <div className="muted">{note}</div>}
      </div>
    </div>
  )
}
