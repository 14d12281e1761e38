import { useMemo, useState } from 'react'
import type { SortColumn } from 'react-data-grid'
import { useDebounced } from '@/api/hooks'
import { useNavigate, useParam } from '@/shell/navigation'
import { Button, Checkbox, Dialog, formatCount, Loaded, SearchField, Select } from '@/ui'
import { AddDialog, useDefinitionsHref } from '../AddDialog'
import { CarryTranslations } from '../carry'
import { useDraft } from '../draft'
import { Kind, kindOfAssets } from '../schema'
import { AssetDialog } from './AssetDialog'
import { columnsOf, filterOf, sorted, type Column } from './columns'
import { Grid } from './Grid'
import { Cells } from './range'
import { SpreadsheetDialog } from './Spreadsheet'
import { useRows, useTable, type LoadedTable, type Row } from './useTable'
import './table.css'

export default function KindTable({ kind }: { kind: string }) {
  return <Loaded query={useTable(kind)}>{({ draft }) => draft && <Table loaded={draft} />}</Loaded>
}

/** Keeps a value until one of `causes` changes, even if it would come out differently by now. */
function useKeptUntil<Value>(causes: unknown[], make: () => Value): Value {
  const [kept, setKept] = useState(() => ({ causes, value: make() }))
  if (causes.every((cause, index) => cause === kept.causes[index])) return kept.value
  const value = make()
  setKept({ causes, value })
  return value
}

const shownRows: Record<string, (row: Row) => boolean> = {
  changed: ({ changed }) => changed.length > 0,
  problems: ({ problems }) => problems.length > 0,
}

function Table({ loaded }: { loaded: LoadedTable }) {
  const { kinds, canEdit, settingKey } = useDraft()
  const { table } = loaded
  const navigate = useNavigate()
  const href = useDefinitionsHref()
  const [typed, setTyped] = useParam('filter')
  const filter = useDebounced(typed, 150)
  const [show, setShow] = useParam('show')
  const [sortParam, setSortParam] = useParam('sort')
  const [dialog, setDialog] = useState<'columns' | 'spreadsheet' | 'add'>()
  const close = () => setDialog(undefined)

  const rows = useRows(loaded)
  const kind = useKeptUntil([table.schema], () => new Kind(table))
  const fieldsAdded = [...new Set(table.changedCells.filter(({ change }) => change === 'ADDED').map(({ pointer }) => pointer))]
    .sort()
    .join()
  const allColumns = useKeptUntil([kind, fieldsAdded], () => columnsOf(kind, [...rows.values()]))
  const [hidden, setHidden] = useHiddenColumns(`${settingKey}.${kind.key}`)
  const columns = useMemo(() => allColumns.filter(({ pointer }) => !hidden.includes(pointer)), [allColumns, hidden])

  const descending = sortParam.startsWith('-')
  const sortColumn = allColumns.find(({ pointer }) => (pointer || 'key') === sortParam.replace(/^-/, ''))
  const sort: SortColumn[] = sortColumn ? [{ columnKey: sortColumn.pointer, direction: descending ? 'DESC' : 'ASC' }] : []
  // As in a spreadsheet, a row stays where it is while its values change. Otherwise the next keystroke would land in another row.
  const order = useKeptUntil([rows.size, useMemo(() => table.keys.join(), [table.keys]), filter, show, sortParam], () => {
    const matching = [...rows.values()].filter(filterOf(filter, allColumns)).filter(shownRows[show] ?? (() => true))
    return (sortColumn ? sorted(matching, sortColumn, descending) : matching).map(({ key }) => key)
  })
  const cells = useMemo(
    () =>
      new Cells(
        kind.key,
        order.flatMap((key) => rows.get(key) ?? []),
        columns,
      ),
    [kind, order, rows, columns],
  )

  const listed = kinds.some(({ key }) => key === kind.key) ? kinds : [...kinds, { key: kind.key, definitionCount: 0 }]
  const withProblems = new Set(table.problems.map(({ key }) => key)).size
  return (
    <>
      <div className="spread">
        <div className="row">
          <Select
            label="Kind"
            hideLabel
            value={kind.key}
            onChange={(next) => navigate(href(next))}
            options={listed.map(({ key, definitionCount }) => ({ value: key, label: `${key} (${formatCount(definitionCount)})` }))}
          />
          <SearchField label="Filter" placeholder="Filter: words, or cost>3" value={typed} onChange={setTyped} />
          <Select
            label="Rows"
            hideLabel
            value={show}
            onChange={setShow}
            options={[
              { value: '', label: 'All rows' },
              { value: 'changed', label: 'Changed rows' },
              { value: 'problems', label: `With problems (${formatCount(withProblems)})` },
            ]}
          />
        </div>
        <div className="row">
          <Button onClick={() => setDialog('columns')}>Columns{hidden.length > 0 && ` (${columns.length} of ${allColumns.length})`}</Button>
          <Button onClick={() => setDialog('spreadsheet')}>Spreadsheet</Button>
          {canEdit && <Button onClick={() => setDialog('add')}>{kind.key === kindOfAssets ? 'Upload' : 'Add'}</Button>}
        </div>
      </div>
      <Grid
        {...{ kind, cells, sort }}
        onSort={([by]) => setSortParam(by ? `${by.direction === 'DESC' ? '-' : ''}${by.columnKey || 'key'}` : '')}
      />
      <CarryTranslations kind={kind} />
      {dialog === 'columns' && <ColumnsDialog columns={allColumns.slice(1)} hidden={hidden} onChange={setHidden} onClose={close} />}
      {dialog === 'spreadsheet' && (
        <SpreadsheetDialog kind={kind.key} workbooks={table.workbooks.map(({ file }) => file)} onClose={close} />
      )}
      {dialog === 'add' && (kind.key === kindOfAssets ? <AssetDialog onClose={close} /> : <AddDialog kind={kind} onClose={close} />)}
    </>
  )
}

/** The pointers of the columns that this browser leaves out of a table. */
function useHiddenColumns(table: string): [string[], (hidden: string[]) => void] {
  const name = `lorekeep.hiddenColumns.${table}`
  const [hidden, setHidden] = useState(() => JSON.parse(localStorage.getItem(name) ?? '[]') as string[])
  function save(next: string[]) {
    localStorage.setItem(name, JSON.stringify(next))
    setHidden(next)
  }
  return [hidden, save]
}

interface ColumnsProps {
  columns: Column[]
  hidden: string[]
  onChange: (hidden: string[]) => void
  onClose: () => void
}

function ColumnsDialog({ columns, hidden, onChange, onClose }: ColumnsProps) {
  return (
    <Dialog title="Columns" onClose={onClose}>
      <div className="column-choices">
        {columns.map(({ pointer, name }) => (
          <Checkbox
            key={pointer}
            label={name}
            checked={!hidden.includes(pointer)}
            onChange={(shown) => onChange(shown ? hidden.filter((other) => other !== pointer) : [...hidden, pointer])}
          />
        ))}
      </div>
      <div className="dialog-foot">
        <Button onClick={() => onChange(columns.map(({ pointer }) => pointer))}>None</Button>
        <Button onClick={() => onChange([])}>All</Button>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  )
}
