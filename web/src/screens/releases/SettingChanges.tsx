import type { SettingChangeFragment } from './releases.generated'
import './diff.css'

const labels: Record<string, string> = {
  displayName: 'Name',
  description: 'Description',
  sourceLocale: 'Source language',
  'launch.runDefinitionId': 'Launch: run',
  'launch.playerEntityId': 'Launch: player',
  'launch.modeId': 'Launch: mode',
}

/** What a release changes in the setting itself. None of it is part of a revision. */
export function SettingChanges({ changes }: { changes: SettingChangeFragment[] }) {
  if (changes.length === 0) return null
  return (
    <div className="card diff">
      <details open aria-label="Changes to the setting">
        <summary>
          <strong>The setting itself</strong>
        </summary>
        {changes.map(({ field, before, after }) => (
          <div key={field} className="diff-field">
            <div>{labels[field] ?? field}</div>
            <BeforeAndAfter before={before} after={after} />
          </div>
        ))}
      </details>
    </div>
  )
}

/** A side that is null is left out. */
export function BeforeAndAfter({ before, after }: { before: string | null; after: string | null }) {
  return (
    <div>
      {before !== null && (
        <del>
          <span className="sr-only">Before: </span>
          {before}
        </del>
      )}
      {after !== null && (
        <ins>
          <span className="sr-only">After: </span>
          {after}
        </ins>
      )}
    </div>
  )
}
