import { useQuery, type Query } from '@/api/hooks'
import { useCanChangeChannel, useCoversSetting } from './session'
import { WorldsDocument, type WorldsQuery } from './shell.generated'
import { liveChannel } from './world'

export type ListedWorld = WorldsQuery['settings']['nodes'][number]

/** Every channel of the key's settings. The API also lists the public channel of other settings, where the key has no role. */
export function useWorlds(): Query<ListedWorld[]> {
  const query = useQuery(WorldsDocument, {})
  const covers = useCoversSetting()
  return { ...query, data: query.data?.settings.nodes.filter(({ key }) => covers(key)) }
}

/** Chooses the channel that a setting opens on: one that the key may change, and the live one if it can. */
export function useMainChannel() {
  const canChange = useCanChangeChannel()
  return <Listed extends { channel: string }>(channels: Listed[]): Listed | undefined => {
    const liveFirst = [...channels.filter(({ channel }) => channel === liveChannel), ...channels]
    return liveFirst.find(({ channel }) => canChange(channel)) ?? liveFirst[0]
  }
}
