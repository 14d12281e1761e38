import * as tanstack from '@tanstack/react-query'
import { buildClientSchema, getIntrospectionQuery, type IntrospectionQuery } from 'graphql'
import { useEffect, useRef, useState } from 'react'
import { request, type Operation } from '@/api/client'
import { useQuery } from '@/api/hooks'
import { useParam } from '@/shell/navigation'
import { WorldsDocument } from '@/shell/shell.generated'
import type { World } from '@/shell/world'
import { Badge, Button, Card, CopyButton, Empty, ErrorNotice, Icon, Loaded, Loading, Page, Select, TextArea } from '@/ui'
import { Docs } from './Docs'
import { Editor, type EditorHandle } from './Editor'
import { mainExamples, typedExamples } from './examples'
import { useRunner, type Outcome } from './run'
import './console.css'

const introspection: Operation<IntrospectionQuery, object> = { text: getIntrospectionQuery(), topics: [] }
const longestShown = 300_000

export default function Console() {
  const query = useQuery(WorldsDocument, {})
  const [chosen, choose] = useParam('schema')
  const worlds = query.data?.settings.nodes.map(({ key, channel }) => ({ setting: key, channel })) ?? []
  const nameOf = ({ setting, channel }: World) => `${setting}@${channel}`
  const typed = worlds.find((world) => nameOf(world) === chosen)
  const path = typed ? `/content/${encodeURIComponent(typed.setting)}/graphql?channel=${encodeURIComponent(typed.channel)}` : '/graphql'
  const options = [
    { value: '', label: 'Main API' },
    ...worlds.map((world) => ({ value: nameOf(world), label: `Typed: ${world.setting} on ${world.channel}` })),
  ]
  return (
    <Page
      title="Console"
      description={
        <>
          Operations go to <code>{path}</code> with your key. A mutation changes real data.
        </>
      }
      actions={<Select label="Schema" hideLabel value={typed ? chosen : ''} onChange={choose} options={options} />}
    >
      <Loaded query={query}>{() => <QueryPanels key={path} path={path} typed={!!typed} world={worlds[0]} />}</Loaded>
    </Page>
  )
}

function useSchema(path: string) {
  return tanstack.useQuery({
    queryKey: ['schema', path],
    queryFn: async ({ signal }) => buildClientSchema(await request(introspection, {}, { path, signal })),
    refetchOnWindowFocus: false,
  })
}

/** Text that a shared address supplies once, and that then lasts as long as the tab. */
function useDraft(name: string, path: string): [string | null, (text: string) => void] {
  const [shared, setShared] = useParam(name)
  const storageKey = `lorekeep.console ${name} ${path}`
  const [draft, setDraft] = useState(shared || sessionStorage.getItem(storageKey))
  useEffect(() => {
    if (draft !== null) sessionStorage.setItem(storageKey, draft)
    if (shared) setShared('')
  }, [draft, storageKey, shared, setShared])
  return [draft, setDraft]
}

function QueryPanels({ path, typed, world }: { path: string; typed: boolean; world: World | undefined }) {
  const { data: schema, failureReason: error, refetch } = useSchema(path)
  const [draft, setQuery] = useDraft('query', path)
  const [variables, setVariables] = useDraft('variables', path)
  const [chosen] = useParam('schema')
  const editor = useRef<EditorHandle>(null)
  const { outcome, run, stop } = useRunner(path)
  if (!schema) return error ? <ErrorNotice error={error} retry={refetch} /> : <Loading />

  const examples = typed ? typedExamples(schema) : mainExamples(world)
  const query = draft ?? examples[0]?.query ?? ''
  function start() {
    const written = editor.current?.read()
    if (written) void run(written.text, variables ?? '', written.cursor)
  }
  const link = `${location.origin}/console?${new URLSearchParams({ schema: chosen, query, variables: variables ?? '' })}`
  return (
    <>
      <div className="row">
        <Button variant="primary" onClick={start}>
          <Icon name="play" size={14} /> Run
        </Button>
        <Select
          label="Examples"
          hideLabel
          value=""
          onChange={(text) => editor.current?.replace(text)}
          options={[{ value: '', label: 'Examples…' }, ...examples.map(({ name, query }) => ({ value: query, label: name }))]}
        />
        <span className="muted small wide-only">
          <kbd>Ctrl+Enter</kbd> runs, <kbd>Ctrl+Space</kbd> completes.
        </span>
      </div>
      <div className="console">
        <Card flush title="Query" actions={<CopyButton text={link} label="Copy link" />}>
          <Editor ref={editor} initial={query} schema={schema} onChange={setQuery} onRun={start} />
          <div className="console-variables">
            <TextArea
              label="Variables"
              className="mono"
              rows={2}
              spellCheck={false}
              value={variables ?? ''}
              onChange={setVariables}
              placeholder="{ }"
            />
          </div>
        </Card>
        <Result outcome={outcome} stop={stop} />
        <Docs schema={schema} />
      </div>
    </>
  )
}

function Result({ outcome, stop }: { outcome: Outcome | undefined; stop: () => void }) {
  const status = (
    <>
      <span role="status">{outcome && <Badge tone={outcome.failed ? 'bad' : 'good'}>{outcome.status}</Badge>}</span>
      {outcome?.running && (
        <Button small onClick={stop}>
          Stop
        </Button>
      )}
      {outcome && !outcome.running && <CopyButton text={outcome.text} />}
    </>
  )
  return (
    <Card flush title="Result" actions={status}>
      {outcome ? (
        <pre className="console-result" role="region" aria-label="Result" tabIndex={0}>
          {outcome.text.slice(0, longestShown)}
          {outcome.text.length > longestShown && '\n… The rest is too long to show. Copy takes all of it.'}
        </pre>
      ) : (
        <Empty title="Nothing has run yet">Write a query or choose an example, then run it.</Empty>
      )}
    </Card>
  )
}
