import { Checkbox, TextField } from '@/ui'
import './keys.css'

/** One limit of a new key, as it is being chosen. */
export interface Limit {
  all: boolean
  ticked: string[]
  typed: string
}

export const noLimit: Limit = { all: true, ticked: [], typed: '' }

/** The list for the API: null allows all. */
export function listOf({ all, ticked, typed }: Limit): string[] | null {
  return all ? null : [...new Set([...ticked, ...(typed.match(/[^\s,]+/g) ?? [])])]
}

interface Props {
  /** What is limited, in the plural. */
  what: string
  hint: string
  options: { value: string; label: string }[]
  /** Describes the field for names that are not among the options. */
  typedHint: string
  limit: Limit
  onChange: (limit: Limit) => void
}

export function LimitField({ what, hint, options, typedHint, limit, onChange }: Props) {
  const tick = (value: string, on: boolean) =>
    onChange({ ...limit, ticked: on ? [...limit.ticked, value] : limit.ticked.filter((other) => other !== value) })
  return (
    <div role="group" aria-label={`Allowed ${what}`}>
      <Checkbox label={`Only some ${what}`} hint={hint} checked={!limit.all} onChange={(some) => onChange({ ...limit, all: !some })} />
      {!limit.all && (
        <div className="limit-choices">
          {options.map(({ value, label }) => (
            <Checkbox key={value} label={label} checked={limit.ticked.includes(value)} onChange={(on) => tick(value, on)} />
          ))}
          <TextField
            label={options.length > 0 ? `Other ${what}` : `The ${what}`}
            hint={typedHint}
            required={limit.ticked.length === 0}
            value={limit.typed}
            onChange={(typed) => onChange({ ...limit, typed })}
          />
        </div>
      )}
    </div>
  )
}
