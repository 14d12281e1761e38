import { useState } from 'react'
import { useMutation } from '@/api/hooks'
import type { FileInput } from '@/api/schema.generated'
import { Link } from '@/shell/navigation'
import { Button, Checkbox, Dialog, FileField, FormDialog, Notice, plural } from '@/ui'
import { Problems } from './Problems'
import {
  RulesetPoUploadDocument,
  RulesetUploadDocument,
  type RulesetHeadFragment,
  type RulesetPoUploadMutation,
  type RulesetUploadMutation,
} from './rulesets.generated'

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const [[file], setFile] = useState<FileInput[]>([])
  const [translations, setTranslations] = useState<FileInput[]>([])
  const [outcome, setOutcome] = useState<RulesetUploadMutation['rulesetImport']>()
  const upload = useMutation(RulesetUploadDocument)
  async function submit() {
    if (file) setOutcome((await upload.run({ input: { file, translations } }))?.rulesetImport)
  }
  if (outcome?.ruleset) {
    const { key, version } = outcome.ruleset
    return (
      <Dialog title="Imported" onClose={onClose}>
        <Notice tone="good">
          {outcome.isNew ? `Version ${version} of ${key} is in the library.` : `The library had version ${version} of ${key} already.`}
        </Notice>
        {outcome.keptLocales.length > 0 && <p>Translations stored: {outcome.keptLocales.join(', ')}.</p>}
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
      <Problems problems={outcome?.diagnostics} />
    </FormDialog>
  )
}

export function PoImportDialog({ ruleset, onClose }: { ruleset: RulesetHeadFragment; onClose: () => void }) {
  const [[file], setFile] = useState<FileInput[]>([])
  const [prune, setPrune] = useState(false)
  const [outcome, setOutcome] = useState<RulesetPoUploadMutation['rulesetTranslationImport']>()
  const upload = useMutation(RulesetPoUploadDocument)
  async function submit() {
    if (file)
      setOutcome((await upload.run({ input: { ruleset: ruleset.key, version: ruleset.version, file, prune } }))?.rulesetTranslationImport)
  }
  if (outcome?.locale) {
    return (
      <Dialog title="Imported" onClose={onClose}>
        <Notice tone="good">
          {plural(outcome.changedCount, 'translation')} added or corrected in {outcome.locale}; {outcome.unconfirmedCount} left out as
          fuzzy, {outcome.prunedCount} deleted.
        </Notice>
        <Problems problems={outcome.diagnostics} />
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </Dialog>
    )
  }
  return (
    <FormDialog
      title="Import a PO file"
      submitLabel="Import"
      onSubmit={submit}
      onClose={onClose}
      pending={upload.pending}
      error={upload.error}
      disabled={!file}
    >
      <FileField label="PO file" hint="Its header names the language. What it leaves empty stays as it is." onChange={setFile} />
      <Checkbox label="Delete stale translations" checked={prune} onChange={setPrune} />
      <Problems problems={outcome?.diagnostics} />
    </FormDialog>
  )
}
