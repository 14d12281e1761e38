import * as tanstack from '@tanstack/react-query'
import { buildClientSchema, getIntrospectionQuery, type IntrospectionQuery } from 'graphql'
import { useEffect, useRef, useState } from 'react'
import { request, type Operation } from '@/api/client'
import { setParams, useParam } from '@/shell/navigation'
import type { World } from '@/shell/world'
import { useWorlds } from '@/shell/worlds'
import { Badge, Button, Card, CopyButton, Empty, ErrorNotice, Icon, Loaded, Loading, Page, Select, TextArea } from '@/ui'
import { Docs } from './Docs'
import { Editor, type EditorHandle } from './Editor'
import { mainExamples, typedExamples } from './examples'
import { useRunner, type Outcome } from './run'
import './console.css'

const introspection: Operation<IntrospectionQuery, object> = { text: getIntrospectionQuery(), topics: [] }
const longestShown = 300_000

export default function Console() {
  const query = useWorlds()
  const [chosen, choose] = useParam('schema')
  const worlds = query.data?.map(({ key, channel }) => ({ setting: key, channel })) ?? []
  const nameOf = ({ setting, channel }: World) => `${setting}@${channel}`
  const typed = worlds.find((world) => nameOf(world) === chosen)
  const unknown = chosen !== '' && !typed
  const path = typed ? `/content/${encodeURIComponent(typed.setting)}/graphql?channel=${encodeURIComponent(typed.channel)}` : '/graphql'
  const options = [
    { value: '', label: 'Main API' },
    ...worlds.map((world) => ({ value: nameOf(world), label: `Typed: ${world.setting} on ${world.channel}` })),
    ...(unknown ? [{ value: chosen, label: chosen }] : []),
  ]
  return (
    <Page
      title="Console"
      description={
        !unknown && (
          <>
            Operations go to <code>{path}</code> with your key. A mutation changes real data.
          </>
        )
      }
      actions={<Select label="Schema" hideLabel value={chosen} onChange={choose} options={options} />}
    >
      <Loaded query={query}>
        {() =>
          unknown ? (
            <Empty title="Your key cannot use this schema">
              “{chosen}” is not released, or your key is limited to other settings. Choose another schema to open the query there.
            </Empty>
          ) : (
            <QueryPanels key={path} path={path} typed={!!typed} world={worlds[0]} />
          )
        }
      </Loaded>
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

/** What a shared address supplies. A query comes with its own variables or with none, never with those of the last one. */
function readLink() {
  const params = new URLSearchParams(location.search)
  const query = params.get('query')
  return { query, variables: params.get('variables') ?? (query === null ? null : '') }
}

/** Text that lasts as long as the tab, unless a link replaces it. */
function useKeptText(name: string, path: string, linked: string | null): [string | null, (text: string) => void] {
  const storageKey = `lorekeep.console ${name} ${path}`
  const [text, setText] = useState(linked ?? sessionStorage.getItem(storageKey))
  useEffect(() => {
    if (text !== null) sessionStorage.setItem(storageKey, text)
  }, [text, storageKey])
  return [text, setText]
}

function QueryPanels({ path, typed, world }: { path: string; typed: boolean; world: World | undefined }) {
  const { data: schema, failureReason: error, refetch } = useSchema(path)
  const [linked] = useState(readLink)
  useEffect(() => setParams({ query: null, variables: null }), [])
  const [draft, setQuery] = useKeptText('query', path, linked.query)
  const [variables, setVariables] = useKeptText('variables', path, linked.variables)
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
