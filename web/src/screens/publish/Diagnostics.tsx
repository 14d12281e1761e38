import { useQuery } from '@tanstack/react-query'
import { Fragment, useState } from 'react'
import { Badge, Button, Card, formatCount, words } from '@/ui'
import { textOf, type Folder } from './folder'
import type { FileDiagnosticFragment } from './publish.generated'

const linesAround = 2
const longestLine = 200

/** In a workbook, the line is a row, which the message names. */
const hasSourceLine = ({ file, line }: FileDiagnosticFragment) => line > 0 && !/\.xlsx$/i.test(file)

export function Diagnostics({ diagnostics, folder }: { diagnostics: FileDiagnosticFragment[]; folder: Folder }) {
  const [shown, setShown] = useState(50)
  const visible = diagnostics.slice(0, shown)
  return (
    <>
      {[...new Set(visible.map(({ file }) => file))].map((file) => (
        <FileDiagnostics key={file} file={file} folder={folder} diagnostics={visible.filter((diagnostic) => diagnostic.file === file)} />
      ))}
      {diagnostics.length > shown && <Button onClick={() => setShown(shown * 4)}>Show more of {formatCount(diagnostics.length)}</Button>}
    </>
  )
}

function FileDiagnostics({ file, folder, diagnostics }: { file: string; folder: Folder; diagnostics: FileDiagnosticFragment[] }) {
  // If the file cannot be read, the server's excerpt is shown without the lines around it.
  const { data: lines = [] } = useQuery({
    queryKey: ['sourceLines', folder.id, file],
    queryFn: async () => {
      const found = folder.files.get(file)
      return found ? (await textOf(found)).split(/\r\n|\r|\n/) : []
    },
    enabled: diagnostics.some(hasSourceLine),
    staleTime: Infinity,
  })
  return (
    <Card title={file ? <code>{file}</code> : 'The whole folder'}>
      {diagnostics.map((diagnostic, index) =>
        hasSourceLine(diagnostic) ? (
          <Source key={index} diagnostic={diagnostic} lines={lines} />
        ) : (
          <Message key={index} diagnostic={diagnostic} />
        ),
      )}
    </Card>
  )
}

function Message({ diagnostic }: { diagnostic: FileDiagnosticFragment }) {
  return (
    <div className="fault">
      <div className="row">
        <Badge tone={diagnostic.severity === 'ERROR' ? 'bad' : 'warn'}>{words(diagnostic.severity)}</Badge>
        <code className="muted">
          {diagnostic.code}
          {hasSourceLine(diagnostic) && ` at ${diagnostic.line}:${diagnostic.column}`}
        </code>
      </div>
      <p>{diagnostic.message}</p>
    </div>
  )
}

function Source({ diagnostic, lines }: { diagnostic: FileDiagnosticFragment; lines: string[] }) {
  const first = Math.max(1, diagnostic.line - linesAround)
  const last = Math.max(diagnostic.line, Math.min(lines.length, diagnostic.line + linesAround))
  const excerpt = [...diagnostic.excerpt]
  // The server's excerpt is trimmed, so its indentation is taken from the file, to line it up with the lines around it.
  const indent = /^\s{0,80}/.exec(lines[diagnostic.line - 1] ?? '')?.[0]
  const at = Math.max(0, diagnostic.excerptColumn - 1)
  return (
    <div className="source" data-severity={diagnostic.severity}>
      {Array.from({ length: last - first + 1 }, (_, index) => first + index).map((number) => (
        <Fragment key={number}>
          <span className="source-number" data-faulty={number === diagnostic.line}>
            {number}
          </span>
          {number === diagnostic.line ? (
            <>
              <code data-faulty>
                {indent}
                {excerpt.slice(0, at).join('')}
                <mark>{excerpt[at] ?? ' '}</mark>
                {excerpt.slice(at + 1).join('')}
              </code>
              <Message diagnostic={diagnostic} />
            </>
          ) : (
            <code>{lines[number - 1]?.slice(0, longestLine)}</code>
          )}
        </Fragment>
      ))}
    </div>
  )
}
