import { useLocation } from 'wouter'

/**
 * The parts of the address below the current screen, each decoded exactly once.
 * The router's own parameters are half decoded, which garbles keys that hold `/`, `@` or `%`.
 */
export function useSegments(): string[] {
  const [path] = useLocation()
  const raw = location.pathname.split('/').filter(Boolean)
  return raw.slice(raw.length - path.split('/').filter(Boolean).length).map(decode)
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment)
  } catch {
    return segment
  }
}
