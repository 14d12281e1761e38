import { Fragment, useCallback, useState, useSyncExternalStore, type ReactNode } from 'react'
import { Empty } from './states'

export interface Column<Row> {
  /** Empty for a column of buttons. On a phone they go under the row if they do not fit in it. */
  header: ReactNode
  cell: (row: Row) => ReactNode
  numeric?: boolean
  /** At phone width it is no column, and its value is shown under the row. */
  wide?: boolean
}

interface TableProps<Row> {
  label: string
  rows: readonly Row[]
  rowKey: (row: Row) => string
  columns: Column<Row>[]
  empty?: ReactNode
}

function onResize(listener: () => void) {
  addEventListener('resize', listener)
  return () => removeEventListener('resize', listener)
}

const useIsPhone = () => useSyncExternalStore(onResize, () => matchMedia('(max-width: 760px)').matches)

function classOf<Row>({ header, numeric }: Column<Row>) {
  return [numeric && 'numeric', header === '' && 'actions'].filter(Boolean).join(' ') || undefined
}

/** Whether a table has been too wide for its place. Only then may it break words, since a table that may do so squeezes its short columns. */
function useOverflowed() {
  const [overflowed, setOverflowed] = useState(false)
  const watch = useCallback((scroller: HTMLDivElement) => {
    const observer = new ResizeObserver(() => scroller.scrollWidth > scroller.clientWidth && setOverflowed(true))
    for (const element of [scroller, ...scroller.children]) observer.observe(element)
    return () => observer.disconnect()
  }, [])
  return { overflowed, watch }
}

export function Table<Row>({ label, rows, rowKey, columns, empty = <Empty title="Nothing here yet" /> }: TableProps<Row>) {
  const { overflowed, watch } = useOverflowed()
  const isPhone = useIsPhone()
  const below = columns.filter(({ wide, header }) => isPhone && (wide || (overflowed && header === '')))
  const shown = columns.filter((column) => !below.includes(column))
  if (rows.length === 0) return empty
  return (
    <div ref={watch} className="table-scroll" role="group" aria-label={label} tabIndex={0}>
      <table className={overflowed ? 'table tight' : 'table'} aria-label={label}>
        <thead>
          <tr>
            {shown.map((column, index) => (
              <th key={index} scope="col" className={classOf(column)}>
                {column.header || <span className="sr-only">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Fragment key={rowKey(row)}>
              <tr>
                {shown.map((column, index) => (
                  <td key={index} className={classOf(column)}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
              {below.length > 0 && (
                <tr className="row-details">
                  <td colSpan={shown.length}>
                    <dl>
                      {below.map((column, index) => (
                        <div key={index}>
                          <dt className={column.header ? undefined : 'sr-only'}>{column.header || 'Actions'}</dt>
                          <dd>{column.cell(row)}</dd>
                        </div>
                      ))}
                    </dl>
                  </td>
                </tr>
              )}
            </Fragment>
          ))}
        </tbody>
      </table>
    </div>
  )
}
