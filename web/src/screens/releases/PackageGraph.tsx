interface Package {
  key: string
  version: string
  dependencies: { key: string; range: string }[]
}

const box = { width: 200, height: 52, gapX: 24, gapY: 56 }

/** Puts each package in a row below its dependencies. The server lists every package after its dependencies. */
function layOut(packages: Package[]) {
  const depths = new Map<string, number>()
  const rows: Package[][] = []
  for (const one of packages) {
    const depth = Math.max(-1, ...one.dependencies.map(({ key }) => depths.get(key) ?? -1)) + 1
    depths.set(one.key, depth)
    rows[depth] = [...(rows[depth] ?? []), one]
  }
  const widest = Math.max(1, ...rows.map((row) => row.length))
  const step = box.width + box.gapX
  const nodes = rows.flatMap((row, depth) =>
    row.map((one, index) => ({ ...one, x: (index + 0.5 + (widest - row.length) / 2) * step, y: 1 + depth * (box.height + box.gapY) })),
  )
  return { nodes, width: widest * step, height: Math.max(0, rows.length * (box.height + box.gapY) - box.gapY + 2) }
}

export function PackageGraph({ packages }: { packages: Package[] }) {
  const { nodes, width, height } = layOut(packages)
  const edges = nodes.flatMap((from) =>
    from.dependencies.flatMap(({ key, range }) => nodes.filter((to) => to.key === key).map((to) => ({ from, to, range }))),
  )
  return (
    <div className="package-graph" tabIndex={0} role="img" aria-label="The graph of dependencies. The table below lists the same.">
      <svg width={width} height={height}>
        <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0l8 4-8 4z" />
        </marker>
        {edges.map(({ from, to, range }) => {
          const end = to.y + box.height + 2
          const middle = (from.y + end) / 2
          return (
            <g key={`${from.key} ${to.key}`}>
              <path
                className="edge"
                d={`M${from.x} ${from.y}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${end}`}
                markerEnd="url(#arrow)"
              />
              <text x={(from.x + to.x) / 2 + 8} y={middle + 6} className="detail">
                {range}
              </text>
            </g>
          )
        })}
        {nodes.map(({ key, version, x, y }) => (
          <g key={key} transform={`translate(${x} ${y})`} textAnchor="middle">
            <title>{key}</title>
            <rect x={-box.width / 2} width={box.width} height={box.height} rx={8} />
            <text y={22}>{key.length > 24 ? `…${key.slice(-23)}` : key}</text>
            <text y={40} className="detail">
              {version}
            </text>
          </g>
        ))}
      </svg>
    </div>
  )
}
