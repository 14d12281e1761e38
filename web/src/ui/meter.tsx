/** A bar that repeats a figure which stands beside it, so it is hidden from screen readers. */
export function Meter({ value, max, low = false }: { value: number; max: number; low?: boolean }) {
  return (
    <span className={low ? 'level-bar low' : 'level-bar'} aria-hidden="true">
      <span style={{ width: `${max > 0 ? (100 * value) / max : 100}%` }} />
    </span>
  )
}
