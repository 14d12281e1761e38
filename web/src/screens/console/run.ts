import { Kind, OperationTypeNode, parse, type OperationDefinitionNode } from 'graphql'
import { useEffect, useRef, useState } from 'react'
import { asApiError, authorizedFetch } from '@/api/client'
import { refreshAll } from '@/api/queryClient'
import { socket } from '@/api/socket'

export interface Outcome {
  status: string
  failed?: boolean
  running?: boolean
  text: string
}

const keptEvents = 20

/** The operation at the cursor, else the first. A query that does not parse is sent anyway, for the server to explain. */
function operationAt(query: string, cursor: number): OperationDefinitionNode | undefined {
  try {
    const operations = parse(query).definitions.filter((node) => node.kind === Kind.OPERATION_DEFINITION)
    return operations.find(({ loc }) => loc && loc.start <= cursor && cursor <= loc.end) ?? operations[0]
  } catch {
    return undefined
  }
}

/** Indents JSON without parsing it, which would round long numbers. */
function indent(json: string): string {
  let depth = 0
  const newline = () => `\n${'  '.repeat(Math.max(0, depth))}`
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\}|\[\]|[{}[\],:]/g, (token) => {
    if (token === '{' || token === '[') {
      depth++
      return token + newline()
    }
    if (token === '}' || token === ']') {
      depth--
      return newline() + token
    }
    if (token === ',') return token + newline()
    return token === ':' ? ': ' : token
  })
}

function parseVariables(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text) as Record<string, unknown>
  } catch (error) {
    throw new Error(`The variables are not JSON: ${asApiError(error).message}`, { cause: error })
  }
}

export function useRunner(path: string) {
  const [outcome, setOutcome] = useState<Outcome>()
  const abort = useRef<AbortController>(undefined)
  useEffect(() => () => abort.current?.abort(), [])

  function stop() {
    abort.current?.abort()
    setOutcome((last) => last && { ...last, running: false, status: 'Stopped' })
  }

  function subscribe(payload: { query: string; operationName?: string; variables: Record<string, unknown> }, signal: AbortSignal) {
    let events: string[] = []
    const show = (status: string, running: boolean) => signal.aborted || setOutcome({ status, running, text: events.join('\n\n') })
    function record(event: unknown, status: string, running: boolean) {
      events = [JSON.stringify(event, null, 2), ...events].slice(0, keptEvents)
      show(status, running)
    }
    const end = socket().subscribe(payload, {
      next: (event) => record(event, 'Listening, newest first', true),
      error: (errors) => record({ errors }, 'Ended', false),
      complete: () => show('Ended', false),
    })
    signal.addEventListener('abort', end)
  }

  async function run(query: string, typedVariables: string, cursor: number) {
    abort.current?.abort()
    abort.current = new AbortController()
    const { signal } = abort.current
    const operation = operationAt(query, cursor)
    const named = { query, operationName: operation?.name?.value }
    setOutcome({ status: 'Running', running: true, text: '' })
    try {
      const written = typedVariables.trim() || '{}'
      const variables = parseVariables(written)
      if (operation?.operation === OperationTypeNode.SUBSCRIPTION && path === '/graphql') return subscribe({ ...named, variables }, signal)
      // The variables travel as they were written, so that numbers keep their digits.
      const body = `${JSON.stringify(named).slice(0, -1)},"variables":${written}}`
      const started = performance.now()
      const response = await authorizedFetch(path, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body, signal })
      const text = await response.text()
      setOutcome({
        status: `${response.status} in ${Math.round(performance.now() - started)} ms`,
        failed: !response.ok || text.startsWith('{"errors"'),
        text: indent(text),
      })
      if (operation?.operation === OperationTypeNode.MUTATION) refreshAll()
    } catch (error) {
      if (!signal.aborted) setOutcome({ status: 'Failed', failed: true, text: asApiError(error).message })
    }
  }

  return { outcome, run, stop }
}
