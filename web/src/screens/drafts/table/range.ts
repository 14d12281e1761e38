import type { Json } from '@/api/json'
import { valueOf } from '../text'
import { changeOf, isSame, type Change } from '../values'
import { cellText, type Column } from './columns'
import type { Row } from './useTable'

export interface Position {
  row: number
  column: number
}

/** The cells from `top` to `bottom` and from `left` to `right`, all included. */
export interface Range {
  top: number
  bottom: number
  left: number
  right: number
}

export function rangeBetween(a: Position, b: Position): Range {
  const [top, bottom] = [Math.min(a.row, b.row), Math.max(a.row, b.row)]
  return { top, bottom, left: Math.min(a.column, b.column), right: Math.max(a.column, b.column) }
}

/** Says why an action on cells was not made. */
export class RangeRefused extends Error {}

/** A spreadsheet would run text that starts with one of these as a formula, unless an apostrophe comes first. */
const formula = /^'*[=+\-@]/

/** Reads the tab-separated text that spreadsheets copy. Quotes count only if they surround a whole cell. */
export function parseClipboard(text: string): string[][] {
  const rows: string[][] = [[]]
  for (const [, quoted, plain = '', end] of text.replace(/\r?\n$/, '').matchAll(/(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n?|\n|$)/g)) {
    const cell = quoted?.replaceAll('""', '"').replaceAll('\r\n', '\n') ?? plain
    rows.at(-1)?.push(formula.test(cell) ? cell.replace(/^'/, '') : cell)
    if (!end) break
    if (end !== '\t') rows.push([])
  }
  return rows
}

/** The rows and columns as they are on screen, and what a spreadsheet's actions on a range of them would change. */
export class Cells {
  constructor(
    private readonly kind: string,
    readonly rows: Row[],
    readonly columns: Column[],
  ) {}

  copy(range: Range): string {
    const write = (row: Row, column: Column) => {
      const text = cellText(row, column)
      const safe = formula.test(text) && !/^-[\d.]+$/.test(text) ? `'${text}` : text
      return /^"|[\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe
    }
    const columns = this.columnsIn(range)
    return this.rowsIn(range)
      .map((row) => columns.map((column) => write(row, column)).join('\t'))
      .join('\n')
  }

  /** Pastes from the range's first cell. What was copied is repeated if the range holds it a whole number of times. */
  paste(range: Range, text: string): Change[] {
    const copied = parseClipboard(text)
    const width = copied.reduce((widest, cells) => Math.max(widest, cells.length), 0)
    const span = (selected: number, pasted: number) => (selected % pasted === 0 ? selected : pasted)
    const bottom = range.top + span(range.bottom - range.top + 1, copied.length) - 1
    const right = range.left + span(range.right - range.left + 1, width) - 1
    if (bottom >= this.rows.length || right >= this.columns.length) {
      const room = `${this.rows.length - range.top} × ${this.columns.length - range.left}`
      throw new RangeRefused(`Nothing was pasted: it is ${copied.length} × ${width} cells, and from here the table has room for ${room}.`)
    }
    return this.set({ ...range, bottom, right }, (row, column, offset) => {
      const cell = copied[offset.row % copied.length]?.[offset.column % width]
      return cell === undefined || cell === cellText(row, column) ? column.valueIn(row) : valueOf(cell, column.shape)
    })
  }

  clear(range: Range): Change[] {
    return this.set(withoutKeys(range), () => undefined)
  }

  /** Copies the range's first row into the others. A range of one row is filled from the row above it. */
  fillDown(range: Range): Change[] {
    const source = this.rows[range.top === range.bottom ? range.top - 1 : range.top]
    return source ? this.set(withoutKeys(range), (_, column) => column.valueIn(source)) : []
  }

  /** Changes each number by a percentage. `rounds` rounds in columns of integers, with halves away from zero. */
  scale(range: Range, percent: number, rounds: boolean): Change[] {
    return this.set(range, (row, column) => {
      const value = column.valueIn(row)
      if (typeof value !== 'number') return value
      // Fifteen digits leave out the error of binary fractions, so that 0.1 and a tenth more is 0.11.
      const scaled = Number(((value * (100 + percent)) / 100).toPrecision(15))
      return rounds && column.integers ? Math.sign(scaled) * Math.round(Math.abs(scaled)) : scaled
    })
  }

  numbersIn(range: Range): number[] {
    const columns = this.columnsIn(range)
    return this.rowsIn(range).flatMap((row) => columns.map((column) => column.valueIn(row)).filter((value) => typeof value === 'number'))
  }

  private set(range: Range, next: (row: Row, column: Column, offset: Position) => Json | undefined): Change[] {
    const columns = this.columnsIn(range)
    return this.rowsIn(range).flatMap((row, down) =>
      columns.flatMap((column, across) => {
        const [seen, value] = [column.valueIn(row), next(row, column, { row: down, column: across })]
        if (isSame(seen, value)) return []
        if (column.pointer === '') throw new RangeRefused(`Nothing was changed: that would replace the key “${row.key}”.`)
        if (row.workbook) throw new RangeRefused(`Nothing was changed: “${row.key}” comes from the workbook ${row.workbook}.`)
        return [changeOf({ kind: this.kind, key: row.key, pointer: column.pointer }, seen, value)]
      }),
    )
  }

  private rowsIn({ top, bottom }: Range) {
    return this.rows.slice(top, bottom + 1)
  }

  private columnsIn({ left, right }: Range) {
    return this.columns.slice(left, right + 1)
  }
}

const withoutKeys = (range: Range) => ({ ...range, left: Math.max(1, range.left) })
