import { useState } from 'react'
import type { ApiError } from '@/api/client'
import type { FileInput } from '@/api/schema.generated'
import { Button, Checkbox, FileField, FormDialog, languageName, Notice, plural, Table, TextField, toast } from '@/ui'
import { Problems } from '../rulesets/Problems'
import { showLanguage, tagPattern } from './Coverage'
import type { PoProblemFragment } from './translations.generated'

export interface PoOptions {
  file: FileInput
  locale: string | null
  overwrite: boolean
  dryRun: boolean
  /** These two are for the library alone. */
  prune: boolean
  allowOtherRuleset: boolean
}

/** What an import has done, or in a dry run would do. */
export interface PoOutcome {
  refused: boolean
  locale?: string | null
  changeCount: number
  changes: { subject: string; before: string | null; after: string }[]
  /** Without these, the diagnostics alone name the clashes. */
  clashes?: { source: string; current: string; incoming: string }[]
  prunedCount?: number
  unconfirmedCount?: number
  diagnostics: PoProblemFragment[]
}

interface Props {
  send: (options: PoOptions) => Promise<PoOutcome | undefined>
  pending: boolean
  error: ApiError | undefined
  reset: () => void
  canPrune?: boolean
}

export function PoImportButton(props: Props) {
  const [open, setOpen] = useState(false)
  function close() {
    setOpen(false)
    props.reset()
  }
  return (
    <>
      <Button onClick={() => setOpen(true)}>Import a PO file</Button>
      {open && <PoImportDialog {...props} onClose={close} />}
    </>
  )
}

const isClash = ({ code }: PoProblemFragment) => code === 'TRANSLATION_CLASH'
const clashesOf = (outcome: PoOutcome) => outcome.clashes ?? outcome.diagnostics.filter(isClash)

type Choices = Omit<PoOptions, 'file' | 'dryRun'> & { file?: FileInput }

function PoImportDialog({ send, pending, error, reset, canPrune, onClose }: Props & { onClose: () => void }) {
  const [choices, setChoices] = useState<Choices>({ locale: null, overwrite: false, prune: false, allowOtherRuleset: false })
  const [previewed, setPreviewed] = useState<{ choices: Choices; outcome?: PoOutcome }>()
  const [moved, setMoved] = useState(false)
  const outcome = previewed?.choices.file === choices.file && previewed?.choices.locale === choices.locale ? previewed.outcome : undefined
  const ready = outcome && !outcome.refused && previewed?.choices === choices

  async function preview(chosen: Choices) {
    const answer = chosen.file && (await send({ ...chosen, file: chosen.file, dryRun: true }))
    setPreviewed({ choices: chosen, outcome: answer })
    return answer
  }
  function choose(changed: Partial<Choices>) {
    const chosen = { ...choices, ...changed }
    setChoices(chosen)
    setMoved(false)
    reset()
    if (!('locale' in changed)) void preview(chosen)
  }
  async function submit() {
    if (!ready || !choices.file) return preview(choices)
    // The person has agreed to overwrite the clashes that they saw, and no others.
    if (choices.overwrite) {
      const fresh = await preview(choices)
      const differs = fresh !== undefined && JSON.stringify(clashesOf(fresh)) !== JSON.stringify(clashesOf(outcome))
      setMoved(differs)
      if (!fresh || differs) return
    }
    const done = await send({ ...choices, file: choices.file, dryRun: false })
    if (!done || done.refused) return setPreviewed({ choices, outcome: done })
    const leftOut = choices.overwrite ? 0 : clashesOf(done).length
    toast(`${plural(done.changeCount, 'translation')} imported${leftOut > 0 ? `, and ${leftOut} left out as clashing` : ''}`)
    if (done.locale) showLanguage(done.locale)
    onClose()
  }

  return (
    <FormDialog
      wide
      title="Import a PO file"
      submitLabel={ready ? 'Import' : 'Preview'}
      onSubmit={submit}
      disabled={!choices.file || (ready && outcome.changeCount === 0 && !outcome.prunedCount)}
      {...{ onClose, pending, error }}
    >
      <FileField
        label="PO file"
        hint="What it leaves empty stays as it is."
        onChange={([file]) => choose({ file, overwrite: false, allowOtherRuleset: false })}
      />
      <TextField
        label="Language tag (optional)"
        hint="Such as de or pt-BR. By default, the language that the file’s header names."
        pattern={tagPattern}
        value={choices.locale ?? ''}
        onChange={(tag) => choose({ locale: tag.trim() || null, overwrite: false })}
      />
      {canPrune && <Checkbox label="Delete stale translations" checked={choices.prune} onChange={(prune) => choose({ prune })} />}
      {(choices.allowOtherRuleset || error?.code === 'PO_OTHER_RULESET') && (
        <Checkbox
          label="It is the right file all the same"
          checked={choices.allowOtherRuleset}
          onChange={(allowOtherRuleset) => choose({ allowOtherRuleset })}
        />
      )}
      {moved && <Notice tone="bad">Somebody has changed more translations meanwhile. Check the clashes again.</Notice>}
      {outcome && !outcome.refused && (
        <Preview outcome={outcome} overwrite={choices.overwrite} onOverwrite={(overwrite) => choose({ overwrite })} />
      )}
      <Problems problems={outcome?.diagnostics.filter((problem) => !isClash(problem))} />
    </FormDialog>
  )
}

const shownChanges = 100

function Preview({ outcome, overwrite, onOverwrite }: { outcome: PoOutcome; overwrite: boolean; onOverwrite: (on: boolean) => void }) {
  const { locale, changeCount, changes, clashes, prunedCount, unconfirmedCount, diagnostics } = outcome
  const clashCount = clashesOf(outcome).length
  const text = (written: string | null) => <div dir="auto">{written || '—'}</div>
  const sentences = [
    `${plural(changeCount, 'translation')} would be added or corrected${locale ? ` in ${languageName(locale)}` : ''}.`,
    unconfirmedCount && `${plural(unconfirmedCount, 'fuzzy entry', 'fuzzy entries')} would be left out.`,
    prunedCount && `${plural(prunedCount, 'stale translation')} would be deleted.`,
    clashCount && `${plural(clashCount, 'translation')} changed both in the file and, since its export, here.`,
  ]
  return (
    <>
      <Notice tone={diagnostics.length > 0 ? 'warn' : 'neutral'}>{sentences.filter(Boolean).join(' ')}</Notice>
      {clashCount > 0 && (
        <div className="texts po-preview stack">
          {clashes ? (
            <Table
              label="Clashes"
              rows={clashes}
              rowKey={(row) => row.source}
              columns={[
                { header: 'Clash', cell: (row) => text(row.source) },
                { header: 'Here', cell: (row) => text(row.current) },
                { header: 'In the file', cell: (row) => text(row.incoming) },
              ]}
            />
          ) : (
            <Problems problems={diagnostics.filter(isClash)} />
          )}
          <Checkbox label="Where they clash, take the file’s translation" checked={overwrite} onChange={onOverwrite} />
        </div>
      )}
      {changeCount > 0 && (
        <div className="texts po-preview">
          <Table
            label="Changes"
            rows={changes.slice(0, shownChanges).map((change, index) => ({ ...change, index }))}
            rowKey={(row) => String(row.index)}
            columns={[
              { header: 'Text', cell: (row) => text(row.subject) },
              { header: 'Now', cell: (row) => text(row.before) },
              { header: 'After the import', cell: (row) => text(row.after) },
            ]}
          />
          {changeCount > shownChanges && <p className="muted small">These are the first {shownChanges}.</p>}
        </div>
      )}
    </>
  )
}
