import { createContext, useContext } from 'react'

/** One setting on one channel. */
export interface World {
  setting: string
  channel: string
}

export const liveChannel = 'live'

export const WorldContext = createContext<World | null>(null)

export function useOptionalWorld(): World | null {
  return useContext(WorldContext)
}

export function useWorld(): World {
  const world = useOptionalWorld()
  if (!world) throw new Error('the address names no setting')
  return world
}

export function withChannel(href: string, channel: string): string {
  if (channel === liveChannel || /[?&]channel=/.test(href)) return href
  return `${href}${href.includes('?') ? '&' : '?'}channel=${encodeURIComponent(channel)}`
}

/** The absolute address of a page of a world, for `Link`. */
export function worldHref({ setting, channel }: World, page = ''): string {
  return `~/settings/${encodeURIComponent(setting)}${page}${page.includes('?') ? '&' : '?'}channel=${encodeURIComponent(channel)}`
}
