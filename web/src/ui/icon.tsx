const paths = {
  book: 'M5 19V6a2 2 0 0 1 2-2h12v13H7a2 2 0 0 0 0 4h12M9 8h6',
  chart: 'M4 4v16h16M8 15l4-5 3 3 5-7',
  check: 'M5 13l4 4L19 7',
  close: 'M6 6l12 12M18 6L6 18',
  console: 'M3 5h18v14H3zM7 10l3 2.5L7 15M13 15h4',
  content: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  globe: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18',
  grid: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z',
  key: 'M8 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM11 13l9-9M16 8l3 3',
  layers: 'M12 4l9 4.5-9 4.5-9-4.5zM3 12.5L12 17l9-4.5M3 16.5L12 21l9-4.5',
  list: 'M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1',
  menu: 'M4 6h16M4 12h16M4 18h16',
  moon: 'M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z',
  pencil: 'M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4',
  play: 'M7 5l12 7-12 7z',
  player: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 21a7 6 0 0 1 14 0',
  releases: 'M4 4h8l9 9-8 8-9-9zM8.5 8.5h.01',
  send: 'M21 3L3 10l7 4 4 7zM10 14L21 3',
  shop: 'M5 8h14l1 12H4zM9 11V7a3 3 0 0 1 6 0v4',
  sun: 'M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1 1M18 18l1 1M5 19l1-1M18 6l1-1',
  trades: 'M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4',
  upload: 'M12 16V4M7 9l5-5 5 5M4 16v4h16v-4',
}

export type IconName = keyof typeof paths

export function Icon({ name, size = 16 }: { name: IconName; size?: number }) {
  return (
    <svg className="icon" width={size} height={size} viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  )
}
