import { useState, type ReactNode } from 'react'
import { useQuery } from '@/api/hooks'
import { isObject, type Json } from '@/api/json'
import type { ChangeType } from '@/api/schema.generated'
import { useWorld } from '@/shell/world'
import { AssetList, Badge, Button, Empty, formatCount, Loaded, Notice, Pager, plural, Thumbnail, words, type Paging, type Tone } from '@/ui'
import { RevisionDiffDocument, type DiffFragment } from './releases.generated'
import { BeforeAndAfter } from './SettingChanges'
import './diff.css'

type DefinitionChange = DiffFragment['definitions']['nodes'][number]

const tones: Record<ChangeType, Tone> = { ADDED: 'good', REMOVED: 'bad', CHANGED: 'warn' }
const fieldsAtOnce = 50

interface Props {
  paging: Paging
  /** Shown above the definitions if a ruleset differs from one that players may have sheets of. */
  ifRulesChange?: ReactNode
}

export function DiffBetween({ from, to, paging, ifRulesChange }: Props & { from: string; to: string }) {
  const query = useQuery(RevisionDiffDocument, { ...useWorld(), from, to, after: paging.after })
  return (
    <Loaded query={query}>
      {({ setting }) =>
        setting?.revision?.diff ? (
          <Diff diff={setting.revision.diff} {...{ paging, ifRulesChange }} />
        ) : (
          <Empty title="No such revision">Choose two revisions of this setting.</Empty>
        )
      }
    </Loaded>
  )
}

export function Diff({ diff, paging, ifRulesChange }: Props & { diff: DiffFragment }) {
  const { definitions, packages, breakingChanges } = diff
  if (diff.from === diff.to) return <Notice>No definition differs: both are one revision.</Notice>
  return (
    <div className="stack">
      <div className="row">
        <Count of={diff.addedCount} change="ADDED" />
        <Count of={diff.changedCount} change="CHANGED" />
        <Count of={diff.removedCount} change="REMOVED" />
        {packages.map(({ key, versionBefore, versionAfter }) => (
          <span key={key} className="muted small">
            <code>{key}</code> {versionBefore ?? 'new'} → {versionAfter ?? 'removed'}
          </span>
        ))}
      </div>
      {breakingChanges.length > 0 && (
        <Notice tone="warn">
          <details open={breakingChanges.length <= 3}>
            <summary>{plural(breakingChanges.length, 'change')} may break clients of the typed schema</summary>
            <ul>
              {breakingChanges.map(({ message }) => (
                <li key={message}>{message}</li>
              ))}
            </ul>
          </details>
        </Notice>
      )}
      {diff.from !== null && diff.rulesets.totalCount > 0 && ifRulesChange}
      {definitions.nodes.length > 0 && (
        <div className="card diff">
          {definitions.nodes.map((definition) => (
            <Definition key={`${definition.kind} ${definition.key}`} definition={definition} />
          ))}
          <Pager paging={paging} connection={definitions} />
        </div>
      )}
    </div>
  )
}

function Count({ of, change }: { of: number; change: ChangeType }) {
  return <Badge tone={of > 0 ? tones[change] : 'neutral'}>{`${formatCount(of)} ${change.toLowerCase()}`}</Badge>
}

function Definition({ definition: { kind, key, change, fields, assetsBefore, assetsAfter } }: { definition: DefinitionChange }) {
  const [shown, setShown] = useState(fieldsAtOnce)
  return (
    <details open={change === 'CHANGED'}>
      <summary>
        <Thumbnail asset={assetsAfter[0] ?? assetsBefore[0]} />
        <span className="muted">{kind} /</span> <strong>{key}</strong> <Badge tone={tones[change]}>{words(change)}</Badge>
      </summary>
      <ChangedAssets label="Assets before" assets={assetsBefore} others={assetsAfter} />
      <ChangedAssets label="Assets after" assets={assetsAfter} others={assetsBefore} />
      {fields.slice(0, shown).map((field) => (
        <div key={field.pointer + field.change} className="diff-field">
          <div>
            <code>{field.pointer || 'the whole definition'}</code>
            <div className="muted small">
              {field.origin.package.key} · {field.origin.sourcePath}
            </div>
          </div>
          <BeforeAndAfter
            before={field.change === 'ADDED' ? null : show(field.before)}
            after={field.change === 'REMOVED' ? null : show(field.after)}
          />
        </div>
      ))}
      {fields.length > shown && (
        <div className="diff-field">
          <Button small onClick={() => setShown(shown * 4)}>
            Show more of {formatCount(fields.length)}
          </Button>
        </div>
      )}
    </details>
  )
}

type Assets = DefinitionChange['assetsAfter']

/** Shows those of one side's assets that the other side lacks. */
function ChangedAssets({ label, assets, others }: { label: string; assets: Assets; others: Assets }) {
  const changed = assets.filter(({ sha256 }) => !others.some((other) => other.sha256 === sha256))
  if (changed.length === 0) return null
  return (
    <div className="diff-field">
      <div className="muted">{label}</div>
      <AssetList assets={changed} />
    </div>
  )
}

function show(value: Json): string {
  const line = JSON.stringify(value)
  return isObject(value) || line.length > 60 ? JSON.stringify(value, null, 2) : line
}
