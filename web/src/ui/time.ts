const minute = 60_000

/** A value for a `datetime-local` field. */
export function hoursFromNow(hours: number): string {
  const instant = new Date(Date.now() + hours * 60 * minute)
  return new Date(instant.getTime() - instant.getTimezoneOffset() * minute).toISOString().slice(0, 16)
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
