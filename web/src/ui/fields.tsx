import { useId, type InputHTMLAttributes, type ReactNode, type SelectHTMLAttributes, type TextareaHTMLAttributes } from 'react'

interface Labelled {
  label: string
  hint?: ReactNode
  hideLabel?: boolean
}

type FieldProps<Attributes> = Labelled & Omit<Attributes, 'value' | 'onChange'> & { value: string; onChange: (value: string) => void }

type InputProps = FieldProps<InputHTMLAttributes<HTMLInputElement>>

interface Wiring {
  id: string
  'aria-describedby'?: string
}

function Field({ label, hint, hideLabel, children }: Labelled & { children: (wiring: Wiring) => ReactNode }) {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? 'sr-only' : undefined}>
        {label}
      </label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <span id={`${id}-hint`} className="hint">
          {hint}
        </span>
      )}
    </div>
  )
}

export function TextField({ label, hint, hideLabel, onChange, ...rest }: InputProps) {
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(wiring) => <input {...wiring} {...rest} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  )
}

export function TextArea({ label, hint, hideLabel, onChange, ...rest }: FieldProps<TextareaHTMLAttributes<HTMLTextAreaElement>>) {
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(wiring) => <textarea rows={4} {...wiring} {...rest} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  )
}

export function SearchField(props: InputProps) {
  return <TextField type="search" hideLabel placeholder={props.label} {...props} />
}

export function MoneyField(props: InputProps) {
  return <TextField inputMode="decimal" pattern="\d+(\.\d{1,2})?" title="An amount such as 19.99" autoComplete="off" {...props} />
}

export function ReasonField(props: Omit<InputProps, 'label'>) {
  return <TextField label={props.required ? 'Reason' : 'Reason (optional)'} hint="Kept in the audit log." {...props} />
}

type SelectProps = FieldProps<SelectHTMLAttributes<HTMLSelectElement>> & { options: readonly { value: string; label: string }[] }

export function Select({ label, hint, hideLabel, onChange, options, ...rest }: SelectProps) {
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(wiring) => (
        <select {...wiring} {...rest} onChange={(event) => onChange(event.target.value)}>
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
}

interface CheckboxProps extends Omit<Labelled, 'label'> {
  label: ReactNode
  checked: boolean
  disabled?: boolean
  onChange: (checked: boolean) => void
}

export function Checkbox({ label, hint, hideLabel, onChange, ...rest }: CheckboxProps) {
  const id = useId()
  return (
    <div className="checkbox">
      <input
        id={id}
        type="checkbox"
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...rest}
        onChange={(event) => onChange(event.target.checked)}
      />
      <label htmlFor={id} className={hideLabel ? 'sr-only' : undefined}>
        {label}
      </label>
      {hint && (
        <span id={`${id}-hint`} className="hint">
          {hint}
        </span>
      )}
    </div>
  )
}
