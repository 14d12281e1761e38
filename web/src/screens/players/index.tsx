import { useSegments } from '@/shell/segments'
import { PlayerList } from './PlayerList'
import { PlayerScreen } from './PlayerScreen'

export default function Players() {
  const [player, tab, sheet] = useSegments()
  return player ? <PlayerScreen key={player} player={player} tab={tab} sheet={sheet} /> : <PlayerList />
}
