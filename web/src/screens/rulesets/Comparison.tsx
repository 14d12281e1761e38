import { Badge, Translated, type Tone } from '@/ui'

/** One thing on one side of a comparison. */
export interface Line {
  key: string
  label: string
  detail?: string | null
}

type Change = 'Added' | 'Removed' | 'Changed'

interface Pair {
  key: string
  before?: Line
  after?: Line
  change?: Change
}

export interface Section {
  title: string
  pairs: Pair[]
}

const tones: Record<Change, Tone> = { Added: 'good', Removed: 'bad', Changed: 'warn' }

/** Pairs the lines that have the same key. Pairs keep the order of `before`, and added lines come last. */
export function pairUp(before: Line[], after: Line[]): Pair[] {
  const pairs = new Map<string, Pair>(before.map((line) => [line.key, { key: line.key, before: line, change: 'Removed' }]))
  for (const line of after) {
    const old = pairs.get(line.key)?.before
    const same = old?.label === line.label && old.detail === line.detail
    pairs.set(line.key, { key: line.key, before: old, after: line, change: same ? undefined : old ? 'Changed' : 'Added' })
  }
  return [...pairs.values()]
}

interface Props {
  label: string
  headings: [string, string]
  sections: Section[]
  /** The language of the lines. The headings stay English. */
  language?: { locale: string; direction: string }
}

/** Two versions side by side, with each difference marked in words as well as in colour. */
export function Comparison({ label, headings, sections, language }: Props) {
  const cell = (line: Line | undefined, change?: Change) => (
    <div className="compared" lang={language?.locale} dir={language?.direction.toLowerCase()}>
      <div>
        <Translated text={line?.label} direction={language?.direction} />
        {line?.detail && (
          <div className="muted small">
            <Translated text={line.detail} direction={language?.direction} />
          </div>
        )}
      </div>
      {change && (
        <span lang="en">
          <Badge tone={tones[change]}>{change}</Badge>
        </span>
      )}
    </div>
  )
  return (
    <table className="table comparison" aria-label={label}>
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      {sections.map(({ title, pairs }) => (
        <tbody key={title}>
          {title && (
            <tr>
              <th colSpan={2} scope="rowgroup">
                {title}
              </th>
            </tr>
          )}
          {pairs.map(({ key, before, after, change }) => (
            <tr key={key} data-change={change}>
              <td>{cell(before)}</td>
              <td>{cell(after, change)}</td>
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  )
}
