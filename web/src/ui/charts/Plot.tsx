import { useEffect, useRef, useState, type ReactNode } from 'react'
import './charts.css'

const height = 220
const minWidth = 120
const margin = { top: 12, right: 14, bottom: 26, left: 44 }
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

/** Turns data into pixels: `x` takes a share of the width, `y` a value. */
interface Scale {
  x: (share: number) => number
  y: (value: number) => number
}

interface Props {
  /** What the chart shows, for those who cannot see it. */
  description: string
  max: number
  /** The smallest distance between grid lines. */
  unit: number
  xLabels: { at: number; text: string }[]
  legend: string[]
  children: (scale: Scale) => ReactNode
}

/** The axes and legend of a chart of one or two series. It is drawn at its real size, so text stays readable on a phone. */
export function Plot({ description, max, unit, xLabels, legend, children }: Props) {
  const figure = useRef<HTMLElement>(null)
  const [width, setWidth] = useState(300)
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setWidth(Math.max(entry.contentRect.width, minWidth)))
    if (figure.current) observer.observe(figure.current)
    return () => observer.disconnect()
  }, [])

  const ticks = ticksUpTo(max, unit)
  const top = ticks.at(-1) ?? 1
  const scale: Scale = {
    x: (share) => margin.left + share * (width - margin.left - margin.right),
    y: (value) => margin.top + (1 - value / top) * (height - margin.top - margin.bottom),
  }
  return (
    <figure className="plot" ref={figure}>
      <svg role="img" aria-label={description} height={height}>
        {ticks.map((tick) => (
          <g key={tick}>
            <line className="plot-grid" x1={scale.x(0)} x2={scale.x(1)} y1={scale.y(tick)} y2={scale.y(tick)} />
            <text x={margin.left - 8} y={scale.y(tick) + 4} textAnchor="end">
              {compact.format(tick)}
            </text>
          </g>
        ))}
        {xLabels.map(({ at, text }) => (
          <text key={at} x={scale.x(at)} y={height - 6} textAnchor={at > 0.95 ? 'end' : at < 0.05 ? 'start' : 'middle'}>
            {text}
          </text>
        ))}
        {children(scale)}
      </svg>
      <figcaption className="row small">
        {legend.map((name, series) => (
          <span key={series} className={`plot-key series-${series}`}>
            {name}
          </span>
        ))}
      </figcaption>
    </figure>
  )
}

function ticksUpTo(max: number, unit: number): number[] {
  const rough = Math.max(max / 4, unit)
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10)
  return Array.from({ length: Math.max(1, Math.ceil(max / step)) + 1 }, (_, index) => index * step)
}
