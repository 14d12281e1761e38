import { createContext, useContext } from 'react'
import type { Role } from '@/api/schema.generated'
import type { SessionQuery } from './shell.generated'

export type Session = NonNullable<SessionQuery['viewer']['apiKey']> & { version: string }

export const SessionContext = createContext<Session | null>(null)

export function useSession(): Session {
  const session = useContext(SessionContext)
  if (!session) throw new Error('nobody is signed in')
  return session
}

/** Tests the key against an access rule, as the server does: an admin passes all, and every key reads. */
export function useCan(): (...roles: Role[]) => boolean {
  const { role } = useSession()
  return (...roles) => role === 'ADMIN' || roles.includes('READER') || roles.includes(role)
}

/** The library belongs to every setting, so a key that is limited to some settings or channels may not change it. */
export function useCanChangeLibrary(): boolean {
  const { settings, channels } = useSession()
  return useCan()('AUTHOR') && !settings && !channels
}

/** Tests whether a setting is among those that the key is limited to. */
export function useCoversSetting(): (setting: string) => boolean {
  const { settings } = useSession()
  return (setting) => settings?.includes(setting) ?? true
}

/** Tests whether the key's limits let it change something on a channel. */
export function useCanChangeChannel(): (channel: string) => boolean {
  const { channels } = useSession()
  return (channel) => channels?.includes(channel) ?? true
}
