import { Validator, type Schema as ValidatorSchema } from '@cfworker/json-schema'
import { getDefaultFormState, getFirstMatchingOption, mergeSchemas, retrieveSchema } from '@rjsf/utils'
import type { StrictRJSFSchema, ValidatorType } from '@rjsf/utils'
import { isObject, type Json } from '@/api/json'
import type { KindRulesFragment } from './drafts.generated'
import type { Shape } from './text'
import { childOf, segmentsOf } from './values'

export type Schema = StrictRJSFSchema
export type Reference = KindRulesFragment['references'][number]

/** Its definitions are made from files, so they change only with their files. */
export const kindOfAssets = 'package-assets'

// Only chooses among a schema's branches: the server reports what is wrong. The usual validator, Ajv, compiles code at run time,
// which the security policy refuses.
const validator: ValidatorType = {
  isValid(schema, value, { $defs, definitions }) {
    try {
      return new Validator(structuredClone({ $defs, definitions, ...schema }) as ValidatorSchema).validate(value).valid
    } catch {
      return false
    }
  },
  validateFormData: () => ({ errors: [], errorSchema: {} }),
  rawValidation: () => ({}),
}

const asSchema = (schema: unknown): Schema => (isObject(schema as Json) ? (schema as Schema) : {})

/** What a kind's declaration says about each value of its definitions. */
export class Kind {
  readonly key: string
  readonly idKey: string | null
  readonly schema: Schema

  constructor(private readonly rules: KindRulesFragment) {
    this.key = rules.kind
    this.idKey = rules.idKey
    this.schema = asSchema(rules.schema)
  }

  /** The same kind with another schema, and with more references. */
  describedBy(schema: Json, references: Reference[]): Kind {
    return new Kind({ ...this.rules, schema, references: [...this.rules.references, ...references] })
  }

  /** Follows a schema's `$ref`, and merges the branches that apply to the value. */
  resolve(schema: Schema, value: Json | undefined): Schema {
    try {
      // Without the value's own fields, which would each be added to the schema's.
      const { additionalProperties, ...declared } = schema
      const { oneOf, anyOf, ...common } = { additionalProperties, ...retrieveSchema(validator, declared, this.schema, value) }
      const options = (oneOf ?? anyOf)?.map((option) => retrieveSchema(validator, asSchema(option), this.schema, value))
      if (!options) return common
      if (options.every((option) => 'const' in option)) return { ...common, enum: options.map((option) => option.const ?? null) }
      if (options.every((option) => !option.properties && !option.items)) return { type: options.flatMap(typesOf), ...common }
      return mergeSchemas(common, options[getFirstMatchingOption(validator, value, options, this.schema)] ?? {})
    } catch {
      // A schema that cannot be followed must not hide the value.
      return {}
    }
  }

  /** The resolved schema of a field or an item. */
  child(schema: Schema, value: Json | undefined, segment: string): Schema {
    const { properties = {}, items, additionalProperties } = schema
    const declared = Object.hasOwn(properties, segment) ? properties[segment] : (items ?? additionalProperties)
    return this.resolve(asSchema(declared), childOf(value, segment))
  }

  schemaAt(body: Json | undefined, pointer: string): Schema {
    let [schema, value] = [this.resolve(this.schema, body), body]
    for (const segment of segmentsOf(pointer)) [schema, value] = [this.child(schema, value, segment), childOf(value, segment)]
    return schema
  }

  /** How to read what is typed for a value. Where the schema names no type, the values that exist decide. */
  shape(schema: Schema, samples: Json[]): Shape {
    const declared = typesOf(schema)
    const types = new Set(declared.length > 0 ? declared : (schema.enum ?? samples).map((value) => typeOf(value as Json)))
    types.delete('null')
    if (types.has('number')) types.delete('integer')
    const [only] = types
    const type = (types.size === 1 && only) || 'any'
    const options = (schema.enum as Json[] | undefined) ?? (type === 'boolean' ? [true, false] : undefined)
    if (type !== 'array') return { type, options }
    return { type, item: this.shape(this.child(schema, undefined, '0'), samples.filter(Array.isArray).flat() as Json[]) }
  }

  /** The value that a new field, item or definition starts with. */
  initial(schema: Schema, { type, options }: Shape): Json {
    if (schema.default !== undefined) return schema.default as Json
    if (type === 'object') {
      const defaults = getDefaultFormState(validator, schema, {}, this.schema, false, { emptyObjectFields: 'populateRequiredDefaults' })
      return JSON.parse(JSON.stringify(defaults ?? {})) as Json
    }
    const number = schema.minimum ?? 0
    return type === 'boolean' ? false : (options?.[0] ?? { array: [], integer: number, number }[type as string] ?? '')
  }

  /** Whether the value, or each item of it, is a text that is translated. */
  isText(pointer: string): boolean {
    return this.rules.textPaths.some((path) => matches(path, pointer) || matches(path, `${pointer}/0`))
  }

  get hasTexts(): boolean {
    return this.rules.textPaths.length > 0
  }

  /** What the value names, if it is a reference. */
  referenceAt(pointer: string): Reference | undefined {
    return this.rules.references.find(({ path }) => !path.endsWith('{}') && matches(path, pointer))
  }

  /** What the names of the object's fields name, if they are references. */
  referenceOfFields(pointer: string): Reference | undefined {
    return this.rules.references.find(({ path }) => path.endsWith('{}') && matches(path, `${pointer}/name`))
  }
}

/** Orders fields for people: the name, then the required ones as the schema lists them, then the rest. The server keeps no order. */
export function inOrder(names: string[], { required = [] }: Schema): string[] {
  const all = new Set(names)
  return [...new Set([...['name', 'title', ...required].filter((name) => all.has(name)), ...[...all].sort()])]
}

function typesOf({ type }: Schema) {
  return [type ?? []].flat()
}

function typeOf(value: Json) {
  if (value === null) return 'null'
  if (Array.isArray(value)) return 'array'
  if (isObject(value)) return 'object'
  if (typeof value === 'string') return 'string'
  if (typeof value === 'boolean') return 'boolean'
  return typeof value === 'number' && !Number.isInteger(value) ? 'number' : 'integer'
}

const wildcards: Record<string, string> = { '[]': '/\\d+', '{}': '/[^/]*', '*': '/[^/]*', '**': '(/[^/]*)*' }

/** Whether a pointer is one of those that a path of a kind's declaration, such as `steps[].text`, stands for. */
function matches(path: string, pointer: string): boolean {
  const steps = path.match(/\[]|{}|[^.[{]+/g) ?? []
  const pattern = steps.map((step) => (Object.hasOwn(wildcards, step) ? wildcards[step] : `/${step.replace(/\W/g, '\\$&')}`))
  return new RegExp(`^${pattern.join('')}$`).test(pointer)
}
