import { useParam } from '@/shell/navigation'
import { Select } from '../fields'
import { lastDays } from '../time'
import { Plot } from './Plot'

interface DayPair {
  day: string
  values: [number, number]
}

const dayName = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' })
const nameOf = (day: string) => dayName.format(new Date(day))

function dayLabels(days: { day: string }[]) {
  const labelled = [0, Math.floor(days.length / 2), days.length - 1]
  return days.flatMap(({ day }, index) => (labelled.includes(index) ? { at: (index + 0.5) / days.length, text: nameOf(day) } : []))
}

const periods = ['7', '30', '90']

/** The days that charts cover, oldest first, and the field that chooses how many. The choice is kept in the address. */
export function usePeriod(fallback: '7' | '30') {
  const [chosen, setPeriod] = useParam('days', fallback)
  const period = periods.includes(chosen) ? chosen : fallback
  const options = periods.map((value) => ({ value, label: `Last ${value} days` }))
  return {
    days: lastDays(Number(period)),
    field: <Select label="Period" hideLabel value={period} onChange={setPeriod} options={options} />,
  }
}

/** Two bars for each day. */
export function DayBars({ days, legend, format }: { days: DayPair[]; legend: [string, string]; format: (value: number) => string }) {
  const describe = ({ day, values }: DayPair) => `${nameOf(day)}: ${legend[0]} ${format(values[0])}, ${legend[1]} ${format(values[1])}`
  return (
    <Plot
      description={
        days
          .filter(({ values }) => values.some(Boolean))
          .map(describe)
          .join('. ') || 'Nothing on any day.'
      }
      max={Math.max(...days.flatMap(({ values }) => values))}
      unit={1}
      legend={legend}
      xLabels={dayLabels(days)}
    >
      {({ x, y }) => {
        const bar = Math.min(24, 0.4 * (x(1 / days.length) - x(0)))
        return days.map((pair, index) => (
          <g key={pair.day}>
            <title>{describe(pair)}</title>
            {pair.values.map((value, series) => (
              <rect
                key={series}
                className={`series-${series}`}
                x={x((index + 0.5) / days.length) + (series - 1) * bar}
                y={y(value)}
                width={bar}
                height={y(0) - y(value)}
                rx={1.5}
              />
            ))}
          </g>
        ))
      }}
    </Plot>
  )
}

/** A line through one value for each day. */
export function DayLine({
  days,
  name,
  format,
}: {
  days: { day: string; value: number }[]
  name: string
  format: (value: number) => string
}) {
  const changes = days.filter(({ value }, index) => value !== days[index - 1]?.value)
  return (
    <Plot
      description={changes.map(({ day, value }) => `${nameOf(day)}: ${name} ${format(value)}`).join('. ')}
      max={Math.max(...days.map(({ value }) => value))}
      unit={1}
      legend={[name]}
      xLabels={dayLabels(days)}
    >
      {({ x, y }) => (
        <polyline className="series-0" points={days.map(({ value }, index) => `${x((index + 0.5) / days.length)},${y(value)}`).join(' ')} />
      )}
    </Plot>
  )
}
