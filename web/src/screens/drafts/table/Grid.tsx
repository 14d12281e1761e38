import 'react-data-grid/lib/styles.css'
import { createContext, useContext, useEffect, useMemo, useRef, useState, type Key } from 'react'
import * as rdg from 'react-data-grid'
import { Link, useNavigate } from '@/shell/navigation'
import { Button, Empty, plural } from '@/ui'
import { useDefinitionsHref } from '../AddDialog'
import { withCarry } from '../carry'
import { useDraft } from '../draft'
import { kindOfAssets, type Kind } from '../schema'
import type { Change } from '../values'
import { CellEditor } from './CellEditor'
import { cellText } from './columns'
import { CellSummary, classOf, RangeSummary } from './marks'
import { rangeBetween, RangeRefused, type Cells, type Position, type Range } from './range'
import { ScaleDialog } from './ScaleDialog'
import type { Row } from './useTable'

/** The grid has one active cell. A range reaches from there to a second corner. */
const RangeContext = createContext<{ range?: Range; dragTo?: (corner: Position) => void }>({})

function RangeCell(props: rdg.CellRendererProps<Row, unknown>) {
  const { range, dragTo } = useContext(RangeContext)
  const [row, column] = [props.rowIdx, props.column.idx]
  const selected = !!range && row >= range.top && row <= range.bottom && column >= range.left && column <= range.right
  return <rdg.Cell {...props} aria-selected={selected} onMouseEnter={({ buttons }) => buttons === 1 && dragTo?.({ row, column })} />
}

const renderers = {
  renderCell: (key: Key, props: rdg.CellRendererProps<Row, unknown>) => <RangeCell key={key} {...props} />,
  noRowsFallback: <Empty title="No definition matches" />,
}
const keyOf = ({ key }: Row) => key
const arrows: Record<string, Position> = {
  ArrowUp: { row: -1, column: 0 },
  ArrowDown: { row: 1, column: 0 },
  ArrowLeft: { row: 0, column: -1 },
  ArrowRight: { row: 0, column: 1 },
}

function KeyLink({ kind, row }: { kind: string; row: Row }) {
  return (
    <Link href={useDefinitionsHref()(kind, row.key)} tabIndex={-1} draggable={false}>
      {row.key}
    </Link>
  )
}

interface Props {
  kind: Kind
  cells: Cells
  sort: rdg.SortColumn[]
  onSort: (sort: rdg.SortColumn[]) => void
}

export function Grid({ kind, cells, sort, onSort }: Props) {
  const { outbox, canEdit: canEditDraft } = useDraft()
  const canEdit = canEditDraft && kind.key !== kindOfAssets
  const navigate = useNavigate()
  const href = useDefinitionsHref()
  const grid = useRef<rdg.DataGridHandle>(null)
  const bar = useRef<HTMLDivElement>(null)
  const [active, setActive] = useState<Position>()
  const [corner, setCorner] = useState<Position>()
  const [whole, setWhole] = useState(false)
  const [refusal, setRefusal] = useState('')
  const [scaling, setScaling] = useState(false)
  const last = { row: cells.rows.length - 1, column: cells.columns.length - 1 }
  const inside = ({ row, column }: Position) => ({
    row: Math.max(0, Math.min(last.row, row)),
    column: Math.max(0, Math.min(last.column, column)),
  })
  const activeRow = active && cells.rows[active.row]
  const activeColumn = active && cells.columns[active.column]
  const range = whole
    ? rangeBetween({ row: 0, column: 0 }, last)
    : activeRow && activeColumn && rangeBetween(active, inside(corner ?? active))

  const columns = useMemo(
    () =>
      cells.columns.map((column): rdg.Column<Row> => ({
        key: column.pointer,
        name: column.name,
        // The keys stay in view, so on a phone they must leave room for the values.
        width: column.pointer === '' ? Math.min(column.width, Math.round(innerWidth * 0.4)) : column.width,
        resizable: true,
        sortable: true,
        cellClass: (row) => classOf(row, column),
        ...(column.pointer === ''
          ? { frozen: true, renderCell: ({ row }) => <KeyLink kind={kind.key} row={row} /> }
          : {
              renderCell: ({ row }) => <bdi>{cellText(row, column)}</bdi>,
              renderEditCell: ({ row }) => <CellEditor {...{ kind, row, column }} />,
              editable: (row) => canEdit && !row.workbook,
              editorOptions: { closeOnExternalRowChange: false },
            }),
      })),
    [cells.columns, kind, canEdit],
  )

  function change(changesIn: (range: Range) => Change[]) {
    if (!range || !canEdit) return
    try {
      outbox.edit(withCarry(kind, changesIn(range)))
      setRefusal('')
    } catch (error) {
      if (!(error instanceof RangeRefused)) throw error
      setRefusal(error.message)
    }
  }
  const clear = () => change((selected) => cells.clear(selected))
  const fillDown = () => change((selected) => cells.fillDown(selected))

  function extendTo(position: Position) {
    const { row, column } = inside(position)
    setWhole(false)
    setCorner({ row, column })
    grid.current?.scrollToCell({ rowIdx: row, idx: column })
  }

  /** What a key does on a cell that is not being edited, where the grid's own action would not do. */
  function actionOf({ key, shiftKey, ctrlKey, metaKey }: rdg.CellKeyboardEvent, at: Position): (() => unknown) | undefined {
    const control = ctrlKey || metaKey
    const arrow = arrows[key]
    if (arrow) {
      const from = shiftKey ? (corner ?? at) : at
      const steps = control ? last.row + last.column : 1
      const to = inside({ row: from.row + arrow.row * steps, column: from.column + arrow.column * steps })
      if (shiftKey) return () => extendTo(to)
      return control ? () => grid.current?.setActivePosition({ rowIdx: to.row, idx: to.column }, { shouldFocus: true }) : undefined
    }
    if (control) {
      const shortcuts = { a: () => setWhole(true), d: fillDown, y: outbox.redo, z: shiftKey ? outbox.redo : outbox.undo }
      return (shortcuts as Record<string, () => unknown>)[key.toLowerCase()]
    }
    if (key === 'Delete' || key === 'Backspace') return clear
    if (key === 'Escape') return () => bar.current?.focus()
    if (key !== 'Enter' && key !== 'F2') return undefined
    if (at.column === 0) return () => navigate(href(kind.key, cells.rows[at.row]?.key))
    return () => grid.current?.setActivePosition({ rowIdx: at.row, idx: at.column }, { enableEditor: true })
  }

  function onCellKeyDown(cell: rdg.CellKeyDownArgs<Row>, event: rdg.CellKeyboardEvent) {
    if (!cell.column || cell.rowIdx < 0) return
    if (cell.mode === 'EDIT') {
      // Tab in the last cell leaves the grid, which would keep the editor open.
      if (event.key === 'Tab' && !event.shiftKey && cell.rowIdx === last.row && cell.column.idx === last.column) cell.onClose(true)
      if (event.key !== 'Enter') return
      event.preventDefault()
      if (cell.rowIdx === last.row) return
      event.preventGridDefault()
      return grid.current?.setActivePosition({ rowIdx: cell.rowIdx + 1, idx: cell.column.idx }, { shouldFocus: true })
    }
    const action = actionOf(event, { row: cell.rowIdx, column: cell.column.idx })
    // The grid would open its editor for Ctrl+V.
    if (action || ((event.ctrlKey || event.metaKey) && event.key.length === 1 && !event.altKey)) event.preventGridDefault()
    if (!action) return
    event.preventDefault()
    action()
  }

  // Browsers differ in the element that gets a clipboard event while no text field has the focus.
  function onClipboard(event: ClipboardEvent) {
    const focused = document.activeElement
    if (!range || !event.clipboardData || !grid.current?.element?.contains(focused) || focused?.matches('.cell-editor')) return
    event.preventDefault()
    const text = event.clipboardData.getData('text/plain')
    if (event.type !== 'paste') event.clipboardData.setData('text/plain', cells.copy(range))
    else if (text) change((selected) => cells.paste(selected, text))
    if (event.type === 'cut') clear()
  }
  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['copy', 'cut', 'paste'] as const) {
      document.addEventListener(type, onClipboard, { signal: listening.signal })
    }
    return () => listening.abort()
  })

  function collapse() {
    setCorner(undefined)
    setWhole(false)
    setRefusal('')
  }
  const numbers = range ? cells.numbersIn(range) : []
  return (
    <div className="card kind-table">
      <RangeContext value={{ range, dragTo: setCorner }}>
        <rdg.DataGrid
          ref={grid}
          aria-label={kind.key}
          rows={cells.rows}
          rowKeyGetter={keyOf}
          rowHeight={30}
          sortColumns={sort}
          onSortColumnsChange={onSort}
          onActivePositionChange={({ rowIdx, column }) => {
            setActive(column && { row: rowIdx, column: column.idx })
            collapse()
          }}
          onCellMouseDown={({ rowIdx, column }, event) => {
            if (!event.shiftKey || !range) return collapse()
            event.preventDefault()
            event.preventGridDefault()
            extendTo({ row: rowIdx, column: column.idx })
          }}
          {...{ columns, renderers, onCellKeyDown }}
        />
      </RangeContext>
      <div ref={bar} className="kind-table-bar" tabIndex={-1}>
        <div role="status" aria-label="Selection">
          {refusal ? (
            <span className="draft-problem">{refusal}</span>
          ) : range && (range.top < range.bottom || range.left < range.right) ? (
            <RangeSummary range={range} numbers={numbers} />
          ) : activeRow && activeColumn ? (
            <CellSummary row={activeRow} column={activeColumn} />
          ) : (
            <span className="muted">{plural(cells.rows.length, 'definition')}</span>
          )}
        </div>
        {canEdit && (
          <div className="row">
            <Button small disabled={!range} onClick={fillDown}>
              Fill down
            </Button>
            <Button small disabled={numbers.length === 0} onClick={() => setScaling(true)}>
              Change by %
            </Button>
          </div>
        )}
      </div>
      {scaling && (
        <ScaleDialog
          count={numbers.length}
          onScale={(percent, rounds) => change((selected) => cells.scale(selected, percent, rounds))}
          onClose={() => setScaling(false)}
        />
      )}
    </div>
  )
}
