import { useQuery } from '@/api/hooks'
import { Link } from '@/shell/navigation'
import { useCan, useCoversSetting } from '@/shell/session'
import { liveChannel, worldHref } from '@/shell/world'
import { useMainChannel } from '@/shell/worlds'
import { Badge, Card, Empty, Hash, Icon, Loaded, Page, Time } from '@/ui'
import { HomeDocument, type HomeQuery } from './home.generated'
import './home.css'

type Channel = HomeQuery['settings']['nodes'][number]

export default function Home() {
  const query = useQuery(HomeDocument, {})
  const covers = useCoversSetting()
  const publish = useCan()('AUTHOR') && (
    <Link href="/publish" className="button primary">
      <Icon name="upload" /> Publish
    </Link>
  )
  return (
    <Page title="Settings" description="Each setting is one game. Its channels point at published revisions." actions={publish}>
      <Loaded query={query}>
        {({ settings: { nodes } }) =>
          !nodes.some(({ key }) => covers(key)) ? (
            <Empty title="Nothing is published yet">
              An author can make a small game with <code>lorekeep init my-game</code>, and drop its folder on the Publish screen.
            </Empty>
          ) : (
            <div className="settings">
              {[...new Set(nodes.map(({ key }) => key))].filter(covers).map((key) => (
                <SettingCard key={key} channels={nodes.filter((node) => node.key === key)} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  )
}

function SettingCard({ channels }: { channels: Channel[] }) {
  const main = useMainChannel()(channels)
  if (!main) return null
  const href = ({ key, channel }: Channel, page = '/releases') => worldHref({ setting: key, channel }, page)
  return (
    <Card
      title={
        <Link href={href(main)}>
          <bdi>{main.displayName}</bdi>
        </Link>
      }
      actions={<code className="muted">{main.key}</code>}
    >
      {main.description && (
        <p className="muted" dir="auto">
          {main.description}
        </p>
      )}
      <ul className="setting-channels" aria-label="Channels">
        {channels.map((one) => (
          <li key={one.channel}>
            <Link href={href(one)}>
              <span>
                <Badge tone={one.channel === liveChannel ? 'good' : 'neutral'}>{one.channel}</Badge>
              </span>
              <Hash value={one.release.revision.hash} />
              <span className="muted small">
                <Time value={one.release.releasedAt} />
              </span>
            </Link>
          </li>
        ))}
      </ul>
      <div className="row">
        <Link className="button compact" href={href(main, '/content')}>
          Browse content
        </Link>
        <Link className="button compact" href={href(main, '/shops')}>
          Open shops
        </Link>
      </div>
    </Card>
  )
}
