import { useId, useState } from 'react'
import type { FileInput } from '@/api/schema.generated'

interface Props {
  label: string
  hint: string
  multiple?: boolean
  onChange: (files: FileInput[]) => void
}

/** Reads the chosen files as bytes, so that the server judges their encoding. */
export function FileField({ label, hint, multiple, onChange }: Props) {
  const id = useId()
  const [failed, setFailed] = useState(false)
  async function choose(files: File[]) {
    const read = await Promise.all(files.map(readFile)).catch(() => null)
    setFailed(!read)
    onChange(read ?? [])
  }
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {/* Cleared first, or choosing the same file after mending it would not read it again. */}
      <input
        id={id}
        type="file"
        aria-describedby={`${id}-hint`}
        multiple={multiple}
        onClick={(event) => {
          event.currentTarget.value = ''
          onChange([])
        }}
        onChange={(event) => void choose(Array.from(event.target.files ?? []))}
      />
      <span id={`${id}-hint`} className="hint" aria-live="polite">
        {failed ? 'The browser could not read that. Choose it again.' : hint}
      </span>
    </div>
  )
}

function readFile(file: File): Promise<FileInput> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve({ path: file.name, base64: (reader.result as string).split(',')[1] ?? '' })
    reader.onerror = () => reject(new Error(`cannot read ${file.name}`))
    reader.readAsDataURL(file)
  })
}
