import { Fragment, useMemo, useState } from 'react'
import { Badge, Button, Card, formatCount, words } from '@/ui'
import { decode, type Folder } from './folder'
import type { FaultFragment } from './publish.generated'

const linesAround = 2
const longestLine = 200

export function Diagnostics({ faults, folder }: { faults: FaultFragment[]; folder: Folder }) {
  const [shown, setShown] = useState(50)
  const visible = faults.slice(0, shown)
  return (
    <>
      {[...new Set(visible.map(({ file }) => file))].map((file) => (
        <FileFaults key={file} file={file} bytes={folder.files.get(file)} faults={visible.filter((fault) => fault.file === file)} />
      ))}
      {faults.length > shown && <Button onClick={() => setShown(shown * 4)}>Show more of {formatCount(faults.length)}</Button>}
    </>
  )
}

function FileFaults({ file, bytes, faults }: { file: string; bytes: Uint8Array | undefined; faults: FaultFragment[] }) {
  const lines = useMemo(() => (bytes ? decode(bytes).split(/\r\n|\r|\n/) : []), [bytes])
  return (
    <Card title={file ? <code>{file}</code> : 'The whole folder'}>
      {faults.map((fault, index) =>
        fault.line > 0 ? <Source key={index} fault={fault} lines={lines} /> : <Message key={index} fault={fault} />,
      )}
    </Card>
  )
}

function Message({ fault }: { fault: FaultFragment }) {
  return (
    <div className="fault">
      <div className="row">
        <Badge tone={fault.severity === 'ERROR' ? 'bad' : 'warn'}>{words(fault.severity)}</Badge>
        <code className="muted">
          {fault.code}
          {fault.line > 0 && ` at ${fault.line}:${fault.column}`}
        </code>
      </div>
      <p>{fault.message}</p>
    </div>
  )
}

function Source({ fault, lines }: { fault: FaultFragment; lines: string[] }) {
  const first = Math.max(1, fault.line - linesAround)
  const last = Math.max(fault.line, Math.min(lines.length, fault.line + linesAround))
  const excerpt = [...fault.excerpt]
  // The server trims the line, which would put it out of step with its neighbours.
  const indent = /^\s{0,80}/.exec(lines[fault.line - 1] ?? '')?.[0]
  const at = Math.max(0, fault.excerptColumn - 1)
  return (
    <div className="source" data-severity={fault.severity}>
      {Array.from({ length: last - first + 1 }, (_, index) => first + index).map((number) => (
        <Fragment key={number}>
          <span className="source-number" data-faulty={number === fault.line}>
            {number}
          </span>
          {number === fault.line ? (
            <>
              <code data-faulty>
                {indent}
                {excerpt.slice(0, at).join('')}
                <mark>{excerpt[at] ?? ' '}</mark>
                {excerpt.slice(at + 1).join('')}
              </code>
              <Message fault={fault} />
            </>
          ) : (
            <code>{lines[number - 1]?.slice(0, longestLine)}</code>
          )}
        </Fragment>
      ))}
    </div>
  )
}
