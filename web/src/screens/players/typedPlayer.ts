import type { PlayerSuggestionsQuery } from './players.generated'

const fold = (name: string) => name.trim().replace(/\s+/g, ' ').normalize('NFC').toLowerCase()

/**
 * The keys that a typed text may mean, given the players that a search for it found. A key wins over a display name.
 * A text that is neither is the key of a new player. There are several keys only if players share a name.
 */
export function keysMeantBy(typed: string, found: PlayerSuggestionsQuery | undefined): string[] {
  const players = found?.setting?.players
  const key = [typed, typed.trim()].find((text) => players?.nodes.some((player) => player.key === text))
  if (key) return [key]
  // If the search found more than one page, a later page may hold this key or another player of this name.
  const named = players?.pageInfo.hasNextPage ? [] : (players?.nodes ?? [])
  const keys = named.filter(({ displayName }) => displayName && fold(displayName) === fold(typed)).map((player) => player.key)
  return keys.length > 0 ? keys : [typed.trim()]
}
