import { useState } from 'react'
import { request } from '@/api/client'
import { useMutation } from '@/api/hooks'
import type { FileInput } from '@/api/schema.generated'
import { Link } from '@/shell/navigation'
import { Checkbox, Dialog, FileField, FormDialog, Notice } from '@/ui'
import { SheetDryRun, useSheetDryRun } from './migration/DryRun'
import { Problems } from './Problems'
import { FileDryRunDocument, RulesetUploadDocument, type RulesetUploadMutation } from './rulesets.generated'

export function ImportDialog({ onClose }: { onClose: () => void }) {
  // A file is too large to be part of a query's key, so the count of choices stands for it.
  const [{ file, count }, setChoice] = useState<{ file?: FileInput; count: number }>({ count: 0 })
  const [translations, setTranslations] = useState<FileInput[]>([])
  const [carryTranslations, setCarryTranslations] = useState(true)
  const [outcome, setOutcome] = useState<RulesetUploadMutation['rulesetImport']>()
  const upload = useMutation(RulesetUploadDocument)
  const dryRun = useSheetDryRun(file ? ['file', count] : null, async (signal) => {
    const result = file && (await request(FileDryRunDocument, { file }, { signal })).sheetDryRun
    return { reports: [result?.dryRun], problems: result?.diagnostics }
  })
  function choose([chosen]: FileInput[]) {
    setChoice((last) => ({ file: chosen, count: last.count + 1 }))
    setOutcome(undefined)
    upload.reset()
  }
  async function submit() {
    if (file) setOutcome((await upload.run({ input: { file, translations, carryTranslations } }))?.rulesetImport)
  }
  if (outcome?.ruleset) {
    const { key, version, libraryVersion } = outcome.ruleset
    return (
      <Dialog title="Imported" onClose={onClose}>
        <Notice tone="good">
          {outcome.isNew ? `Version ${version} of ${key} is in the library.` : `The library had version ${version} of ${key} already.`}{' '}
          {libraryVersion?.isCurrent ? 'It is the current version.' : 'Another version is current.'}
        </Notice>
        {outcome.keptLocales.length > 0 && <p>Translations stored: {outcome.keptLocales.join(', ')}.</p>}
        {outcome.carriedLocales.length > 0 && <p>Translations carried over: {outcome.carriedLocales.join(', ')}.</p>}
        {outcome.discardedLocales.length > 0 && (
          <Notice tone="warn">The server’s --locales leaves out {outcome.discardedLocales.join(', ')}.</Notice>
        )}
        <Problems problems={outcome.diagnostics} />
        <Link className="button primary" href={`/rulesets/${encodeURIComponent(key)}?version=${version}`}>
          Open it
        </Link>
      </Dialog>
    )
  }
  return (
    <FormDialog
      wide
      title="Import a ruleset"
      submitLabel="Import"
      onSubmit={submit}
      onClose={onClose}
      pending={upload.pending}
      error={upload.error}
      disabled={!file || dryRun.isFetching}
    >
      <FileField
        label="Ruleset"
        hint="A bare ruleset.json, or a package file. A new version becomes current at once, unless the current one is higher."
        onChange={choose}
      />
      <FileField label="Translations (optional)" hint="JSON files, one for each language." multiple onChange={setTranslations} />
      <Checkbox label="Carry over what the earlier version has translated" checked={carryTranslations} onChange={setCarryTranslations} />
      {outcome ? <Problems problems={outcome.diagnostics} /> : <SheetDryRun query={dryRun} />}
    </FormDialog>
  )
}
