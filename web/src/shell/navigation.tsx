import { useCallback, type AnchorHTMLAttributes } from 'react'
import { Link as RouterLink, useLocation } from 'wouter'
import { navigate, useSearch } from 'wouter/use-browser-location'
import { liveChannel, useOptionalWorld, withChannel } from './world'

/** Keeps the channel on links within a setting. The live channel is the default, so it is left out. */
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

function addressWith(changes: Record<string, string | null>): string {
  const params = new URLSearchParams(location.search)
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) params.delete(name)
    else params.set(name, value)
  }
  const search = params.toString()
  return location.pathname + (search && `?${search}`)
}

/** The name of a parameter that holds the page of a list. */
export type PageParam = 'page' | `${string}-page`

/** The page parameters that the address has now. */
export function pageParams(): string[] {
  return [...new URLSearchParams(location.search).keys()].filter((name) => /(^|-)page$/.test(name))
}

/** Changes the query string in place. Lists return to their first page, since a cursor belongs to one filter. */
export function setParams(changes: Record<string, string | null>, { keepPages = false } = {}) {
  const pages = keepPages ? [] : pageParams()
  const address = addressWith({ ...Object.fromEntries(pages.map((name) => [name, null])), ...changes })
  navigate(address, { replace: true, state: history.state })
}

/** Changes one parameter as a step that Back undoes. */
export function pushParam(name: string, value: string, state: object) {
  navigate(addressWith({ [name]: value || null }), { state })
}

/** State that lives in the query string, so that it is shared with the address. */
export function useParam(name: string, fallback = '', { keepPages = false } = {}): [string, (value: string) => void] {
  const value = new URLSearchParams(useSearch()).get(name) ?? fallback
  const set = useCallback(
    (next: string) => setParams({ [name]: next === fallback ? null : next }, { keepPages }),
    [name, fallback, keepPages],
  )
  return [value, set]
}
