import { useId, useState, type KeyboardEvent } from 'react'
import { isObject, type Json, type JsonObject } from '@/api/json'
import { Button, formatCount, Icon } from '@/ui'
import { useTyping } from '../draft'
import { inOrder, type Schema } from '../schema'
import { Suggestions } from '../Suggestions'
import { textOf, valueOf, type Shape } from '../text'
import { childOf, childPointer, isWithin, showValue, valueAt } from '../values'
import type { EditedDefinition } from './useDefinition'
import './form.css'

export function Form({ definition }: { definition: EditedDefinition }) {
  const value = definition.body
  const place = { definition, pointer: '', value, schema: definition.kind.schemaAt(value, ''), depth: 0 }
  if (!isObject(value)) return <Field {...place} label="" />
  return (
    <div className="form-fields">
      <Problems {...place} />
      <Fields {...place} value={value} />
    </div>
  )
}

/** Chosen fields of the object at `pointer`, whether it has them or not. `labels` is keyed by each one's path from there, such as `a/b`. */
export function FieldsAt({
  definition,
  pointer,
  labels,
}: {
  definition: EditedDefinition
  pointer: string
  labels: Record<string, string>
}) {
  const { kind, body } = definition
  const outer: Place = { definition, pointer, value: valueAt(body, pointer), schema: kind.schemaAt(body, pointer), depth: 0 }
  return (
    <div className="form-fields">
      {Object.entries(labels).map(([path, label]) => (
        <Field key={path} {...path.split('/').reduce(childPlace, outer)} label={label} />
      ))}
    </div>
  )
}

interface Place<Value = Json | undefined> {
  definition: EditedDefinition
  pointer: string
  value: Value
  /** Resolved for the value. */
  schema: Schema
  depth: number
}

interface FieldProps extends Place {
  label: string
  required?: boolean
  /** Buttons that move or remove it. */
  actions?: React.ReactNode
}

/** An object shows an empty input for each field that it lacks, if its schema has at most so many. */
const mostEmptyFields = 12
const childrenAtOnce = 50

const samplesOf = (value: Json | undefined) => (value === undefined ? [] : [value])
const isGroup = ({ type }: Shape) => type === 'object' || type === 'array'
const workbookOf = ({ definition, pointer }: Place) => definition.readOnly.find((origin) => origin.pointer === pointer)
const canEdit = (place: Place) => place.definition.canEdit && !workbookOf(place)

function childPlace({ definition, pointer, value, schema, depth }: Place, segment: string): Place {
  const child = { pointer: childPointer(pointer, segment), value: childOf(value, segment), depth: depth + 1 }
  return { definition, ...child, schema: definition.kind.child(schema, value, segment) }
}

// The value decides before the schema does, so that a wrong value is still seen.
function Field(props: FieldProps) {
  const { definition, pointer, value, schema, label } = props
  const shape = definition.kind.shape(schema, samplesOf(value))
  if (isObject(value) || Array.isArray(value)) return <Group {...props} value={value} />
  if (value !== undefined || !isGroup(shape)) return <Input {...props} shape={shape} />
  return (
    <div className="form-row">
      <span className="form-label">{label}</span>
      <div>
        <Button small disabled={!canEdit(props)} onClick={() => definition.set(pointer, undefined, definition.kind.initial(schema, shape))}>
          Add {label}
        </Button>
        <Problems {...props} />
      </div>
    </div>
  )
}

/** Shows the diagnostics about a value, and about the parts of it that it lacks. */
function Problems({ definition, pointer, value }: Place) {
  const isAbout = (at: string) =>
    at === pointer || (isWithin(at, pointer) && value !== undefined && valueAt(definition.body, firstStep(at)) === undefined)
  const firstStep = (at: string) => `${pointer}/${at.slice(pointer.length + 1).split('/')[0]}`
  return definition.problems
    .filter((problem) => isAbout(problem.pointer))
    .map(({ diagnostic: { severity, message } }, index) => (
      <div key={index} className="draft-problem small" data-severity={severity}>
        {message}
      </div>
    ))
}

/** A schema's description, in which backticks mark code. */
function Description({ schema: { description } }: { schema: Schema }) {
  const parts = description?.split(/`([^`]+)`/)
  return parts && <div className="hint">{parts.map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}</div>
}

function Input({ shape, ...props }: FieldProps & { shape: Shape }) {
  const { definition, pointer, value, schema, label, required, actions } = props
  const id = useId()
  const [focused, setFocused] = useState(false)
  const save = (typed: string) => definition.set(pointer, value, valueOf(typed, shape) ?? (/\/\d+$/.test(pointer) ? '' : undefined))
  const { text, change, finish, cancel } = useTyping(textOf(value, shape), save)
  const reference = definition.kind.referenceAt(pointer)
  const workbook = workbookOf(props)
  const locked = !canEdit(props) || pointer === `/${definition.kind.idKey}`
  const changed = definition.changedCells.find((cell) => cell.pointer === pointer)
  const common = {
    id,
    value: text,
    'aria-describedby': `${id}-notes`,
    'aria-required': required,
    'aria-invalid': definition.problems.some((problem) => problem.pointer === pointer && problem.diagnostic.severity === 'ERROR'),
  }
  const typed = {
    ...common,
    dir: 'auto',
    readOnly: locked,
    placeholder: schema.default === undefined ? undefined : textOf(schema.default as Json, shape),
    onChange: (event: { target: { value: string } }) => change(event.target.value),
    onFocus: () => setFocused(true),
    onBlur() {
      setFocused(false)
      finish()
    },
    onKeyDown(event: KeyboardEvent) {
      if (event.key === 'Escape') cancel()
      if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
      event.preventDefault()
      finish()
    },
  }
  return (
    <div className="form-row" data-changed={!!changed}>
      <label htmlFor={id} className="form-label" data-required={required}>
        {label}
      </label>
      <div>
        <div className="form-input">
          {shape.options ? (
            <select {...common} disabled={locked} onChange={(event) => save(event.target.value)}>
              {[...new Set(['', ...shape.options.map((option) => textOf(option, shape)), text])].map((option) => (
                <option key={option} value={option}>
                  {option || (typed.placeholder && `${typed.placeholder} (default)`)}
                </option>
              ))}
            </select>
          ) : shape.type === 'string' && !reference ? (
            <textarea {...typed} rows={1} />
          ) : (
            <input {...typed} list={reference && `${id}-list`} autoComplete="off" />
          )}
          {focused && reference && <Suggestions id={`${id}-list`} text={text} reference={reference} />}
          {actions}
        </div>
        <div id={`${id}-notes`} aria-live="polite">
          <Problems {...props} />
          {changed && <div className="hint">Was {showValue(changed.before)}</div>}
          {workbook && <div className="hint">{`Read-only: from ${workbook.file}, ${workbook.position}`}</div>}
          <Description schema={schema} />
        </div>
      </div>
    </div>
  )
}

function Group(props: FieldProps & { value: Json[] | JsonObject }) {
  const { definition, pointer, value, schema, label, depth, actions } = props
  const hasProblem = definition.problems.some((problem) => isWithin(problem.pointer, pointer))
  // A closed group renders nothing, which keeps a definition with thousands of values quick.
  const [open, setOpen] = useState(() => hasProblem || JSON.stringify(value).length < (depth <= 1 ? 2000 : 120))
  const changed = definition.changedCells.some((cell) => isWithin(cell.pointer, pointer))
  const name = ['name', 'key', 'id', 'item'].map((field) => childOf(value, field)).find((one) => typeof one === 'string')
  return (
    <div className="form-group" role="group" aria-label={label} data-changed={changed}>
      <div className="spread">
        <button type="button" className="form-toggle" aria-expanded={open} onClick={() => setOpen(!open)}>
          <span className={hasProblem ? 'draft-problem' : undefined}>{label}</span>{' '}
          <bdi className="muted small">{Array.isArray(value) ? formatCount(value.length) : name}</bdi>
        </button>
        <div className="row">{actions}</div>
      </div>
      <Problems {...props} />
      {open && (
        <div className="form-fields">
          <Description schema={schema} />
          {Array.isArray(value) ? <Items {...props} value={value} /> : <Fields {...props} value={value} />}
        </div>
      )}
    </div>
  )
}

function Action({ label, disabled, onClick, children }: { label: string; disabled?: boolean; onClick: () => void; children?: string }) {
  return (
    <Button small variant="ghost" aria-label={label} title={label} {...{ disabled, onClick }}>
      {children ?? <Icon name="close" size={14} />}
    </Button>
  )
}

function useShown(count: number): [number, React.ReactNode] {
  const [shown, setShown] = useState(childrenAtOnce)
  const more = (
    <Button small onClick={() => setShown(shown * 4)}>
      Show more of {formatCount(count)}
    </Button>
  )
  return [shown, count > shown && <div>{more}</div>]
}

function Items(props: Place<Json[]> & { label: string }) {
  const { definition, pointer, value, label } = props
  const [shown, more] = useShown(value.length)
  const editable = canEdit(props)
  const next = childPlace(props, String(value.length))
  const swap = (a: number, b: number) => definition.set(pointer, value, value.with(a, value[b] ?? null).with(b, value[a] ?? null))
  return (
    <>
      {value.slice(0, shown).map((item, index) => {
        const place = childPlace(props, String(index))
        const name = `${label} ${index + 1}`
        const actions = editable && (
          <>
            <Action label={`Move ${name} up`} disabled={index === 0} onClick={() => swap(index, index - 1)}>
              ↑
            </Action>
            <Action label={`Remove ${name}`} onClick={() => definition.set(place.pointer, item, undefined)} />
          </>
        )
        return <Field key={index} {...place} label={name} actions={actions} />
      })}
      {more}
      {editable && (
        <div>
          <Button
            small
            onClick={() =>
              definition.set(next.pointer, undefined, definition.kind.initial(next.schema, definition.kind.shape(next.schema, value)))
            }
          >
            Add to {label}
          </Button>
        </div>
      )}
    </>
  )
}

function Fields(props: Place<JsonObject>) {
  const { definition, value, schema } = props
  const declared = Object.keys(schema.properties ?? {})
  const required = schema.required ?? []
  const wanted = [...Object.keys(value), ...required, ...(declared.length <= mostEmptyFields ? declared : [])]
  // A field keeps its place when its value comes or goes, so that nothing moves under the pointer.
  const [kept, setKept] = useState(() => inOrder(wanted, schema))
  const names = [...new Set([...kept, ...wanted])]
  const [shown, more] = useShown(names.length)
  const others = declared.filter((name) => !names.includes(name))
  return (
    <>
      {names.slice(0, shown).map((name) => {
        const place = childPlace(props, name)
        const removable = canEdit(place) && typeof place.value === 'object' && place.value !== null
        const actions = removable && (
          <Action label={`Remove ${name}`} onClick={() => definition.set(place.pointer, place.value, undefined)} />
        )
        return <Field key={name} {...place} label={place.schema.title ?? name} required={required.includes(name)} actions={actions} />
      })}
      {more}
      {canEdit(props) && (others.length > 0 || schema.additionalProperties !== false) && (
        <AddField place={props} options={others} onAdd={(name) => setKept([...new Set([...names, name])])} />
      )}
    </>
  )
}

function AddField({ place, options, onAdd }: { place: Place; options: string[]; onAdd: (name: string) => void }) {
  const list = useId()
  const [name, setName] = useState<string>()
  function add() {
    if (name?.trim()) onAdd(name.trim())
    setName(undefined)
  }
  return (
    <div className="row">
      {name !== undefined && (
        <>
          <input
            autoFocus
            aria-label="Name of the new field"
            list={list}
            value={name}
            onChange={(event) => setName(event.target.value)}
            onKeyDown={({ key }) => key === 'Enter' && add()}
          />
          <Suggestions id={list} text={name} options={options} reference={place.definition.kind.referenceOfFields(place.pointer)} />
        </>
      )}
      <Button small variant={name === undefined ? 'ghost' : undefined} onClick={() => (name === undefined ? setName('') : add())}>
        Add a field
      </Button>
    </div>
  )
}
