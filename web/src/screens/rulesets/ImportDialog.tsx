import { useState } from 'react'
import { useMutation } from '@/api/hooks'
import type { FileInput } from '@/api/schema.generated'
import { Link } from '@/shell/navigation'
import { Checkbox, Dialog, FileField, FormDialog, Notice } from '@/ui'
import { Problems } from './Problems'
import { RulesetUploadDocument, type RulesetUploadMutation } from './rulesets.generated'

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const [[file], setFile] = useState<FileInput[]>([])
  const [translations, setTranslations] = useState<FileInput[]>([])
  const [carryTranslations, setCarryTranslations] = useState(true)
  const [outcome, setOutcome] = useState<RulesetUploadMutation['rulesetImport']>()
  const upload = useMutation(RulesetUploadDocument)
  async function submit() {
    if (file) setOutcome((await upload.run({ input: { file, translations, carryTranslations } }))?.rulesetImport)
  }
  if (outcome?.ruleset) {
    const { key, version } = outcome.ruleset
    return (
      <Dialog title="Imported" onClose={onClose}>
        <Notice tone="good">
          {outcome.isNew ? `Version ${version} of ${key} is in the library.` : `The library had version ${version} of ${key} already.`}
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
      title="Import a ruleset"
      submitLabel="Import"
      onSubmit={submit}
      onClose={onClose}
      pending={upload.pending}
      error={upload.error}
      disabled={!file}
    >
      <FileField label="Ruleset" hint="A bare ruleset.json, or a package file." onChange={setFile} />
      <FileField label="Translations (optional)" hint="JSON files, one for each language." multiple onChange={setTranslations} />
      <Checkbox label="Carry over what the earlier version has translated" checked={carryTranslations} onChange={setCarryTranslations} />
      <Problems problems={outcome?.diagnostics} />
    </FormDialog>
  )
}
