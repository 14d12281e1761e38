import { isObject, type Json, type JsonObject } from '@/api/json'
import { Card, Empty, Facts, Table } from '@/ui'
import type { SheetLabelsFragment, SheetValuesFragment } from './saves.generated'

interface Term {
  key: string
  label: string
  options?: { value: string; label: string }[]
}

const signed = new Intl.NumberFormat('en', { signDisplay: 'always' })

/** Shows a stored value: by its label if it is one of the term's options. */
function display(value: Json | undefined, term?: Term): string {
  if (value == null || value === '') return '—'
  if (typeof value === 'boolean') return value ? 'Yes' : 'No'
  if (typeof value !== 'string') return JSON.stringify(value)
  return term?.options?.find((option) => option.value === value)?.label ?? value
}

/** Pairs each value that the sheet does not hide with the label of the same key. */
function labelled<Value extends { key: string; isHidden?: boolean }>(
  values: Value[],
  terms: Term[],
  valueOf: (value: Value) => Json,
): [string, string][] {
  return values
    .filter((value) => !value.isHidden)
    .map((value) => {
      const term = terms.find(({ key }) => key === value.key)
      return [term?.label ?? value.key, display(valueOf(value), term)]
    })
}

interface Row {
  index: number
  cells: JsonObject
}

function rowsOf(document: Json, list: string): Row[] {
  const lists = isObject(document) && isObject(document.build) ? document.build.lists : null
  const rows = isObject(lists) ? lists[list] : null
  return (Array.isArray(rows) ? rows : []).filter(isObject).map((cells, index) => ({ cells, index }))
}

/** A sheet's values under the labels of its ruleset. */
export function Values({ labels, values, document }: { labels: SheetLabelsFragment; values: SheetValuesFragment; document: Json }) {
  const trained = ({ modifier, tierKey }: SheetValuesFragment['skills'][number]) =>
    `${signed.format(modifier)} (${labels.tiers.find(({ key }) => key === tierKey)?.label ?? tierKey})`
  const outOf = ({ value, max }: { value: number; max: number }) => `${value} / ${max}`
  const groups = {
    Fields: [
      ...labelled(values.fields, labels.fields, (field) => field.stored ?? field.effective),
      ...labelled(values.derived, labels.derived, ({ value }) => value),
    ],
    Abilities: labelled(values.abilities, labels.abilities, ({ score }) => score),
    Skills: labelled(values.skills, labels.skills, trained),
    Saves: labelled(values.saves, labels.saves, trained),
    'In play': [
      ...labelled(values.pools, labels.pools, outOf),
      ...labelled(values.tracks, labels.tracks, outOf),
      ...labelled(values.states, labels.states, ({ value }) => value),
      ...labelled(values.texts, labels.texts, ({ value }) => value),
    ],
  }
  const lists = labels.lists.filter((list) => !values.lists.find(({ key }) => key === list.key)?.isHidden)
  return (
    <>
      <div className="grid">
        {Object.entries(groups).map(
          ([title, items]) =>
            items.length > 0 && (
              <Card key={title} title={title}>
                <Facts items={items} />
              </Card>
            ),
        )}
      </div>
      {lists.map((list) => (
        <Card key={list.key} title={list.label} flush>
          <Table
            label={list.label}
            rows={rowsOf(document, list.key)}
            rowKey={(row) => String(row.index)}
            empty={<Empty title="No rows" />}
            columns={list.columns.map((column) => ({
              header: column.label,
              cell: ({ cells }: Row) => <bdi>{display(cells[column.key], column)}</bdi>,
            }))}
          />
        </Card>
      ))}
    </>
  )
}
