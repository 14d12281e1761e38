const minute = 60_000

/** An instant as a value for a `datetime-local` field; empty if it is no instant. */
export function toLocalTime(instant: string | number): string {
  const date = new Date(instant)
  if (Number.isNaN(date.getTime())) return ''
  const pad = (part: number, length = 2) => String(part).padStart(length, '0')
  return `${pad(date.getFullYear(), 4)}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}T${pad(date.getHours())}:${pad(date.getMinutes())}`
}

/** A value for a `datetime-local` field. */
export function hoursFromNow(hours: number): string {
  return toLocalTime(Date.now() + hours * 60 * minute)
}

/** The instant that a `datetime-local` field names; empty if it names none. */
export function toInstant(local: string): string {
  const instant = new Date(local)
  return Number.isNaN(instant.getTime()) ? '' : instant.toISOString()
}

/** The last `count` dates in UTC, oldest first. */
export function lastDays(count: number): string[] {
  const now = Date.now()
  return Array.from({ length: count }, (_, index) => new Date(now - (count - 1 - index) * 24 * 60 * minute).toISOString().slice(0, 10))
}
