// The server knows only the name of a material, not its picture, so common ones get a sketch and the rest their initials.
const sketches: { material: RegExp; hue: number; path: string }[] = [
  { material: /ARROW/, hue: 48, path: 'M4 12h16M14 6l6 6-6 6' },
  { material: /DOOR|BARRIER/, hue: 8, path: 'M6 21V3h12v18M3 21h18M14.5 12v1' },
  { material: /BOOK|PAPER/, hue: 195, path: 'M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14' },
  { material: /BARS/, hue: 220, path: 'M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4M12 15v2' },
  { material: /LANTERN|TORCH/, hue: 42, path: 'M9 6a3 3 0 0 1 6 0M8 6h8l1 3v9H7V9zM6 21h12M7 9h10M12 12v3' },
  { material: /BOTTLE|POTION/, hue: 185, path: 'M9 3h6M10 3v6a6.3 6.3 0 1 0 4 0V3M6 15h12' },
  { material: /INGOT|BRICK/, hue: 22, path: 'M2 15l3-5 12-4 5 6v2L8 19l-6-2zM5 10l4 4 11-4M9 14l-1 5' },
  { material: /HELMET/, hue: 46, path: 'M6 17a8 8 0 1 1 12 0M4 21l2-4h12l2 4zM12 7.5a3.5 3.5 0 1 0 .01 0' },
  { material: /BREAD|COOKIE/, hue: 32, path: 'M3 13c0-8 18-8 18 0v5H3zM8 8l1 4M12 7l1 4M16 8l1 4' },
  { material: /LEAD|STRING/, hue: 28, path: 'M11 3a7 7 0 1 0 .01 0M11 6.5a3.5 3.5 0 1 0 .01 0M11 17c4 0 4 4 10 4' },
  { material: /SPYGLASS/, hue: 265, path: 'M3 18l3 3 5-5-3-3zM7 12l5 5 5-5-5-5zM11 6l7 7 3.5-3.5-7-7z' },
  { material: /PEARL|BALL/, hue: 165, path: 'M12 4a8 8 0 1 0 .01 0M8 11a4 4 0 0 1 3-3' },
  { material: /NUGGET|COIN/, hue: 50, path: 'M5 7c0-4 14-4 14 0S5 11 5 7v10c0 4 14 4 14 0V7M5 12c0 4 14 4 14 0' },
  { material: /DIAMOND$|EMERALD$/, hue: 175, path: 'M7 4h10l4 6-9 11-9-11zM3 10h18M9 10l3 11 3-11' },
  { material: /KELP|LEAVES|SAPLING|WHEAT/, hue: 125, path: 'M4 20C4 8 10 4 20 4c0 10-4 15-13 13M4 20l10-10' },
  { material: /MAP/, hue: 38, path: 'M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14' },
  { material: /COMPASS|CLOCK/, hue: 350, path: 'M12 3a9 9 0 1 0 .01 0M16 8l-2 6-6 2 2-6z' },
  { material: /BELL/, hue: 44, path: 'M4 17h16l-2-3V9A6 6 0 0 0 6 9v5zM10 20.5h4' },
  { material: /SWORD/, hue: 205, path: 'M20 4v4L10 18l-4-4L16 4zM4 12l8 8M7 17l-3 3' },
]

interface Props {
  material: string | null | undefined
  name: string
  /** Turns an arrow to the left. */
  mirrored?: boolean
}

export function ItemIcon({ material, name, mirrored = false }: Props) {
  const iconKey = material?.toUpperCase() ?? name
  const sketch = sketches.find((candidate) => candidate.material.test(iconKey))
  const hue = sketch?.hue ?? Array.from(iconKey).reduce((hash, letter) => (hash * 31 + (letter.codePointAt(0) ?? 0)) % 360, 0)
  return (
    <svg className="item-icon" viewBox="0 0 24 24" aria-hidden="true" style={{ color: `hsl(${hue} 75% var(--icon-lightness))` }}>
      {sketch ? (
        <path d={sketch.path} transform={mirrored && iconKey.includes('ARROW') ? 'rotate(180 12 12)' : undefined} />
      ) : (
        <text x={12} y={17} textAnchor="middle">
          {Array.from(name).slice(0, 2).join('')}
        </text>
      )}
    </svg>
  )
}
