import { Plot } from './Plot'

interface DayPair {
  day: string
  values: [number, number]
}

const dayName = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' })
const nameOf = (day: string) => dayName.format(new Date(day))

/** Two bars for each day. */
export function DayBars({ days, legend, format }: { days: DayPair[]; legend: [string, string]; format: (value: number) => string }) {
  const describe = ({ day, values }: DayPair) => `${nameOf(day)}: ${legend[0]} ${format(values[0])}, ${legend[1]} ${format(values[1])}`
  const labelled = [0, Math.floor(days.length / 2), days.length - 1]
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
      xLabels={days.flatMap(({ day }, index) => (labelled.includes(index) ? { at: (index + 0.5) / days.length, text: nameOf(day) } : []))}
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
