import type { ReactNode } from 'react'
import { Empty } from './states'

export interface Column<Row> {
  /** Empty for a column of buttons. */
  header: ReactNode
  cell: (row: Row) => ReactNode
  numeric?: boolean
  /** Hides the column at phone width. */
  wide?: boolean
}

interface TableProps<Row> {
  label: string
  rows: readonly Row[]
  rowKey: (row: Row) => string
  columns: Column<Row>[]
  empty?: ReactNode
}

function classOf<Row>({ header, numeric, wide }: Column<Row>) {
  return [numeric && 'numeric', wide && 'wide-only', header === '' && 'actions'].filter(Boolean).join(' ') || undefined
}

export function Table<Row>({ label, rows, rowKey, columns, empty = <Empty title="Nothing here yet" /> }: TableProps<Row>) {
  if (rows.length === 0) return empty
  return (
    <div className="table-scroll" role="group" aria-label={label} tabIndex={0}>
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col" className={classOf(column)}>
                {column.header || <span className="sr-only">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)}>
              {columns.map((column, index) => (
                <td key={index} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
