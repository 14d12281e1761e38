import { useMemo } from 'react'
import { request } from '@/api/client'
import type { Json, JsonObject } from '@/api/json'
import { useChangesSince, useDraftQuery } from '../draft'
import type { ChangedCellFragment, ProblemFragment } from '../drafts.generated'
import { applyChanges, childOf } from '../values'
import { DraftChangesSinceDocument, DraftRowsDocument, DraftTableDocument, type DraftTableQuery } from './table.generated'

export type LoadedTable = NonNullable<DraftTableQuery['draft']>

export interface Row {
  key: string
  body: Json
  /** The pointers of the values that differ from the sources. */
  changed: Pick<ChangedCellFragment, 'pointer' | 'before'>[]
  problems: ProblemFragment[]
  /** The path of the workbook that it comes from, which makes it read-only. */
  workbook?: string
}

export function useTable(kind: string) {
  return useDraftQuery(DraftTableDocument, { kind }, fetchChangedRows)
}

/** Fetches only the rows that have been edited since the last answer. It gives up if anything else has happened to the draft. */
async function fetchChangedRows({ draft: last }: DraftTableQuery, signal: AbortSignal): Promise<DraftTableQuery | undefined> {
  if (!last) return
  const { id: draft, table } = last
  const now = (await request(DraftChangesSinceDocument, { draft, editVersion: last.editVersion }, { signal })).draft
  if (!now) return
  const { nodes, totalCount } = now.changes
  // An undo and a rebase each raise the version, and leave no change that has it.
  const onlyEdits = new Set(nodes.map(({ editVersion }) => editVersion)).size === now.editVersion - last.editVersion
  const reshapes = nodes.some(({ kind, pointer }) => kind === '' || kind === 'kinds' || (kind === table.kind && pointer === ''))
  if (!onlyEdits || reshapes || nodes.length < totalCount) return

  const keys = [...new Set(nodes.filter(({ kind }) => kind === table.kind).map(({ key }) => key))]
  const fresh = (await request(DraftRowsDocument, { draft, kind: table.kind, keys }, { signal })).draft?.table
  if (!fresh) return
  const rows = { ...(table.rows as JsonObject), ...(fresh.rows as JsonObject) }
  return { draft: { ...last, editVersion: now.editVersion, table: { ...table, ...fresh, rows } } }
}

function byKey<Item extends { key: string }>(items: Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>(items.map(({ key }) => [key, []]))
  for (const item of items) groups.get(item.key)?.push(item)
  return groups
}

/** The rows by key, with this tab's latest changes already made in them. */
export function useRows({ editVersion, table }: LoadedTable): Map<string, Row> {
  const pending = useChangesSince(editVersion)
  return useMemo(() => {
    const changes = byKey(pending.filter(({ kind, locale }) => kind === table.kind && !locale))
    const changed = byKey(table.changedCells)
    const problems = byKey(table.problems)
    const workbooks = new Map(table.workbooks.flatMap(({ keys, file }) => keys.map((key) => [key, file.path])))
    const rows = new Map<string, Row>()
    for (const key of new Set([...table.keys, ...changes.keys()])) {
      const own = changes.get(key) ?? []
      const body = applyChanges(childOf(table.rows, key), own)
      if (body === undefined) continue
      const marks = [...(changed.get(key) ?? []), ...own.map(({ pointer, expected }) => ({ pointer, before: expected ?? null }))]
      rows.set(key, { key, body, changed: marks, problems: problems.get(key) ?? [], workbook: workbooks.get(key) })
    }
    return rows
  }, [table, pending])
}
