import { Route, Switch } from 'wouter'
import { Link } from '@/shell/navigation'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import { Icon, Page, Tabs } from '@/ui'
import { Compare } from './Compare'
import { Overview } from './Overview'
import { Packages } from './Packages'
import './releases.css'

const tabs = [
  { href: '/', label: 'Channels and history' },
  { href: '/compare', label: 'Compare' },
  { href: '/packages', label: 'Packages' },
]

export default function Releases() {
  const { setting, channel } = useWorld()
  const publish = useCan()('AUTHOR') && (
    <Link href={`~/publish?${new URLSearchParams({ setting, to: channel }).toString()}`} className="button primary">
      <Icon name="upload" /> Publish
    </Link>
  )
  return (
    <Page title="Releases" description={`What each channel of ${setting} serves, and how it got there.`} actions={publish}>
      <Tabs label="Releases" tabs={tabs} />
      <Switch>
        <Route path="/compare" component={Compare} />
        <Route path="/packages" component={Packages} />
        <Route component={Overview} />
      </Switch>
    </Page>
  )
}
