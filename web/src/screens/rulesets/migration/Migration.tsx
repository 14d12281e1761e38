import { useState } from 'react'
import { useDebounced, useQuery } from '@/api/hooks'
import type { Json } from '@/api/json'
import { useCan } from '@/shell/session'
import { Card, Empty, ErrorNotice, Loaded, Notice, Table, TextArea } from '@/ui'
import { useChosenLayers } from '../choice'
import { Comparison, pairUp } from '../Comparison'
import { MigrationRulesDocument, MigrationTrialDocument } from './migration.generated'
import { Outcome } from './Outcome'
import { sampleSheet, valueLines } from './sheets'
import { Survey } from './Survey'

export function Migration({ id }: { id: string }) {
  const can = useCan()
  const query = useQuery(MigrationRulesDocument, { id })
  return (
    <>
      <Loaded query={query}>
        {({ node }) =>
          node?.__typename === 'Ruleset' && <Trial id={id} sample={sampleSheet(node.view.document, node.view.sheet.version)} />
        }
      </Loaded>
      {can('AUTHOR') && <Survey key={id} id={id} />}
    </>
  )
}

function parse(name: string, text: string): { value?: Json; problem?: string } {
  try {
    return { value: JSON.parse(text) as Json }
  } catch (error) {
    return { problem: `${name} is not JSON: ${(error as Error).message}` }
  }
}

function Trial({ id, sample }: { id: string; sample: { document: Json; live: Json } }) {
  const [documentText, setDocumentText] = useState(JSON.stringify(sample.document, null, 2))
  const [liveText, setLiveText] = useState(JSON.stringify(sample.live, null, 2))
  const sheet = parse('The sheet', useDebounced(documentText))
  const live = parse('The live state', useDebounced(liveText).trim() || '{}')
  const problem = sheet.problem ?? live.problem
  const [layers] = useChosenLayers()
  const query = useQuery(MigrationTrialDocument, problem ? null : { id, layers, document: sheet.value ?? null, live: live.value })
  const node = query.data?.node
  const view = node?.__typename === 'Ruleset' ? node.view : null
  const result = view?.sheetMigration
  return (
    <div className="wizard">
      <Card title="A sheet to try">
        <TextArea
          label="Sheet"
          hint="A made-up one. Paste your own; nothing is stored."
          className="mono"
          rows={13}
          spellCheck={false}
          value={documentText}
          onChange={setDocumentText}
        />
        <TextArea label="Live state" className="mono" rows={7} spellCheck={false} value={liveText} onChange={setLiveText} />
      </Card>
      <div className="stack">
        {problem && <Notice tone="bad">{problem}</Notice>}
        <ErrorNotice error={query.error} />
        {!!view?.appliedLayers.length && (
          <Notice>The chosen layers apply: {view.appliedLayers.map(({ label }) => label).join(', ')}.</Notice>
        )}
        {result && (
          <>
            <Card title="Before and after" flush>
              <Comparison
                label="Before and after"
                headings={['Before', 'After']}
                sections={[
                  { title: 'Sheet', pairs: pairUp(valueLines(result.documentBefore), valueLines(result.document)) },
                  { title: 'Live state', pairs: pairUp(valueLines(result.liveBefore), valueLines(result.live)) },
                ].filter(({ pairs }) => pairs.length > 0)}
              />
            </Card>
            <Card title="What each step did" flush>
              <Table
                label="Steps"
                rows={result.effects.map((effect, index) => ({ ...effect, index }))}
                rowKey={(effect) => String(effect.index)}
                empty={<Empty title="No step found anything">Try a sheet in an older layout.</Empty>}
                columns={[
                  { header: 'Step', cell: (effect) => effect.step.description },
                  { header: 'Outcome', cell: (effect) => <Outcome effect={effect} /> },
                ]}
              />
            </Card>
          </>
        )}
      </div>
    </div>
  )
}
