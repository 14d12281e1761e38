import { formatCount, plural } from '@/ui'
import { isWithin, showValue } from '../values'
import type { Column } from './columns'
import type { Range } from './range'
import type { Row } from './useTable'

// The column of keys has the empty pointer, so it is marked for whatever concerns its row.
const problemsOf = (row: Row, column: Column) => row.problems.filter(({ pointer }) => isWithin(pointer, column.pointer))
const changeIn = (row: Row, column: Column) =>
  row.changed.find(({ pointer }) => isWithin(pointer, column.pointer) || isWithin(column.pointer, pointer))

export function classOf(row: Row, column: Column): string {
  const severities = problemsOf(row, column).map(({ diagnostic }) => diagnostic.severity)
  const mark = severities.includes('ERROR') ? 'cell-invalid' : severities.length > 0 && 'cell-warned'
  const numeric = column.shape.type === 'integer' || column.shape.type === 'number'
  return [mark, changeIn(row, column) && 'cell-changed', numeric && 'cell-number', row.workbook && 'muted'].filter(Boolean).join(' ')
}

export function RangeSummary({ range: { top, bottom, left, right }, numbers }: { range: Range; numbers: number[] }) {
  const sum = numbers.reduce((total, number) => total + number, 0)
  return (
    <span className="muted">
      {plural((bottom - top + 1) * (right - left + 1), 'cell')}
      {numbers.length > 0 && ` · sum ${formatCount(sum)} · average ${formatCount(sum / numbers.length)}`}
    </span>
  )
}

export function CellSummary({ row, column }: { row: Row; column: Column }) {
  const changed = changeIn(row, column)
  return (
    <>
      <span className="muted">
        <bdi>{row.key}</bdi> {column.pointer && `/ ${column.name}`}
        {changed && (column.pointer && changed.pointer === column.pointer ? ` · was ${showValue(changed.before)}` : ' · changed')}
        {row.workbook && ` · read-only, from the workbook ${row.workbook}`}
      </span>
      {problemsOf(row, column).map(({ diagnostic: { severity, message } }, index) => (
        <div key={index} className="draft-problem" data-severity={severity}>
          {message}
        </div>
      ))}
    </>
  )
}
