import { useParam } from '@/shell/navigation'
import { TextField, toInstant, toLocalTime } from '@/ui'

/** A From and an Until field. They show local times, but the address holds instants, so a link means the same in every time zone. */
export function useTimeRange() {
  const [from, setFrom] = useParam('from')
  const [until, setUntil] = useParam('until')
  const field = (label: string, instant: string, set: (instant: string) => void) => (
    <TextField
      label={label}
      type="datetime-local"
      max="9999-12-31T23:59"
      value={toLocalTime(instant)}
      onChange={(local) => set(toInstant(local))}
    />
  )
  const fields = (
    <>
      {field('From', from, setFrom)}
      {field('Until', until, setUntil)}
    </>
  )
  return { from: toInstant(from), until: toInstant(until), fields }
}
