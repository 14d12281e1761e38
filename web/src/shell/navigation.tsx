import { useCallback, type AnchorHTMLAttributes } from 'react'
import { Link as RouterLink, useLocation } from 'wouter'
import { navigate, useSearch } from 'wouter/use-browser-location'
import { liveChannel, useOptionalWorld, withChannel } from './world'

/** Keeps the channel on links within a setting. The live channel goes without saying. */
function inChannel(href: string, channel = liveChannel): string {
  const leaves = href.startsWith('~') && !href.startsWith('~/settings/')
  return leaves ? href : withChannel(href, channel).replace(/[?&]channel=live$/, '')
}

/** A link relative to the screen, or absolute if it starts with `~`. */
export function Link({ href, ...rest }: AnchorHTMLAttributes<HTMLAnchorElement> & { href: string }) {
  return <RouterLink href={inChannel(href, useOptionalWorld()?.channel)} {...rest} />
}

export function useNavigate(): (href: string) => void {
  const [, go] = useLocation()
  const channel = useOptionalWorld()?.channel
  return useCallback((href) => go(inChannel(href, channel)), [go, channel])
}

function setParams(changes: Record<string, string | null>) {
  const params = new URLSearchParams(location.search)
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) params.delete(name)
    else params.set(name, value)
  }
  const search = params.toString()
  navigate(location.pathname + (search && `?${search}`), { replace: true })
}

export function useSetParams() {
  return setParams
}

/** State that lives in the query string, so that it is shared with the address. */
export function useParam(name: string, fallback = ''): [string, (value: string) => void] {
  const value = new URLSearchParams(useSearch()).get(name) ?? fallback
  const set = useCallback((next: string) => setParams({ [name]: next === fallback ? null : next }), [name, fallback])
  return [value, set]
}
