import { useEffect, useState } from 'react'
import { ok, useMutation, useQuery } from '@/api/hooks'
import { useStore } from '@/api/store'
import { setParams } from '@/shell/navigation'
import { useCanChangeLibrary } from '@/shell/session'
import { Badge, Button, Card, FormDialog, languageName, Loaded, Message, plural, Table, toast } from '@/ui'
import { Coverage } from './Coverage'
import type { Editor } from './editor'
import { LanguageTexts, useTextFilter, type LanguageProps } from './LanguageTexts'
import { RemoveRulesetLanguageDocument, RulesetCoveragesDocument, RulesetPoUploadDocument } from './library.generated'
import { drop, flush, forgetSaved, insist, isSameText, outbox, save } from './libraryOutbox'
import { exportOfNode, PoButton } from './PoButton'
import { PoImportButton, type PoOptions, type PoOutcome } from './PoImport'
import { LanguageTextsDocument } from './translations.generated'

interface Ruleset {
  id: string
  key: string
  version: number
}

/** The translations of a library's ruleset. What an author types is saved directly. */
export function RulesetTranslations({ ruleset }: { ruleset: Ruleset }) {
  const editable = useCanChangeLibrary()
  const query = useQuery(RulesetCoveragesDocument, { id: ruleset.id })
  useEffect(() => void flush(), [])
  return (
    <Loaded query={query}>
      {({ node }) => {
        if (node?.__typename !== 'Ruleset') return null
        const corrected = node.libraryVersion?.origin === 'CATALOG' ? node.libraryVersion.correctedLocales : undefined
        return (
          <Coverage languages={node.translationCoverages} action={editable && <Import ruleset={ruleset} />}>
            {(language) => <Texts {...language} {...{ ruleset, editable, corrected }} />}
          </Coverage>
        )
      }}
    </Loaded>
  )
}

function Import({ ruleset }: { ruleset: Ruleset }) {
  const { run, ...state } = useMutation(RulesetPoUploadDocument)
  async function send(options: PoOptions): Promise<PoOutcome | undefined> {
    const answer = await run({ input: { ...options, ruleset: ruleset.key, version: ruleset.version } })
    return answer && { ...answer.rulesetTranslationImport, refused: !ok(answer) }
  }
  return <PoImportButton {...state} send={send} canPrune />
}

interface TextsProps extends LanguageProps {
  ruleset: Ruleset
  editable: boolean
  /** The languages with corrections; undefined unless the ruleset came from the catalog. */
  corrected?: string[]
}

function Texts({ ruleset, editable, corrected, ...language }: TextsProps) {
  const filter = useTextFilter(language)
  const query = useQuery(LanguageTextsDocument, { id: ruleset.id, ...filter.variables })
  const node = query.data?.node
  const coverage = node && 'translationCoverage' in node ? node.translationCoverage : null
  useEffect(forgetSaved, [query.data])

  const { waiting, saved, retrying } = useStore(outbox)
  const where = { ruleset: ruleset.key, version: ruleset.version, locale: coverage?.locale ?? language.locale }
  const editor: Editor = {
    typed: ({ source }) => [...saved, ...waiting].findLast((typed) => isSameText({ ...where, source }, typed))?.text,
    save: (entry, text) => save({ ...where, source: entry.source, text, expected: editor.typed(entry) ?? entry.text }),
    canOverride: false,
    canDeleteStale: true,
  }
  const removable = editable && language.counts && (corrected?.includes(where.locale) ?? true)
  const actions = (
    <>
      {editable && (
        <span role="status" aria-label="Saving">
          {retrying || waiting.some(({ refusal }) => refusal) ? (
            <Badge tone="warn">{plural(waiting.length, 'change')} not saved yet</Badge>
          ) : (
            <Badge tone={waiting.length > 0 ? 'neutral' : 'good'}>{waiting.length > 0 ? 'Saving…' : 'Saved'}</Badge>
          )}
        </span>
      )}
      <PoButton name={ruleset.key} load={() => exportOfNode(ruleset.id, where.locale)} />
      {removable && <RemoveButton {...where} onlyCorrections={corrected !== undefined} />}
    </>
  )
  return (
    <>
      <Refusals />
      <LanguageTexts {...{ filter, query, coverage, actions }} editor={editable ? editor : undefined} />
      {editable && (
        <p className="muted small">
          Readers get each translation as soon as it is saved.
          {corrected && ' It is kept above the catalog’s language pack, in every version. Empty a field to get the pack’s text back.'}
        </p>
      )}
    </>
  )
}

function Refusals() {
  const refused = useStore(outbox).waiting.filter(({ refusal }) => refusal)
  if (refused.length === 0) return null
  return (
    <div className="translation-refusals texts" role="alert">
      <Card flush title="Saving waits for your decision">
        <Table
          label="Refused translations"
          rows={refused}
          rowKey={(typed) => String(refused.indexOf(typed))}
          columns={[
            { header: 'Source', cell: (typed) => <div dir="auto">{typed.source}</div> },
            { header: 'Yours', cell: (typed) => <div dir="auto">{typed.text}</div> },
            {
              header: 'Why it is not saved',
              cell: ({ refusal }) =>
                refusal?.current ? (
                  <>
                    Somebody has changed it to “<bdi>{refusal.current}</bdi>”.
                  </>
                ) : (
                  <Message text={refusal?.current === '' ? 'Somebody has deleted it.' : refusal?.message} />
                ),
            },
            {
              header: '',
              cell: (typed) => (
                <div className="row">
                  <Button small onClick={() => insist(typed)}>
                    {typed.refusal?.current === undefined ? 'Try again' : 'Use mine'}
                  </Button>
                  <Button small onClick={() => drop(typed)}>
                    {typed.refusal?.current === undefined ? 'Drop' : 'Keep theirs'}
                  </Button>
                </div>
              ),
            },
          ]}
        />
      </Card>
    </div>
  )
}

function RemoveButton({ onlyCorrections, ...input }: { ruleset: string; version: number; locale: string; onlyCorrections: boolean }) {
  const [asking, setAsking] = useState(false)
  const { run, pending, error } = useMutation(RemoveRulesetLanguageDocument)
  const name = languageName(input.locale)
  async function submit() {
    if (!ok(await run({ input }))) return
    toast(onlyCorrections ? 'The corrections are removed' : `${name} is removed`)
    setAsking(false)
    if (!onlyCorrections) setParams({ locale: null, list: null })
  }
  const label = onlyCorrections ? 'Remove corrections' : 'Remove language'
  return (
    <>
      <Button onClick={() => setAsking(true)}>{label}</Button>
      {asking && (
        <FormDialog danger title={label} submitLabel="Remove" onSubmit={submit} onClose={() => setAsking(false)} {...{ pending, error }}>
          <p>
            {onlyCorrections
              ? `Every version loses what was translated into ${name} by hand. The catalog’s language pack stays.`
              : `Version ${input.version} loses its whole translation into ${name}.`}{' '}
            This cannot be undone, so download the PO file first if you may want it back.
          </p>
        </FormDialog>
      )}
    </>
  )
}
