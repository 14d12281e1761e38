import { Suspense, useEffect, useMemo, useRef, useState } from 'react'
import { Redirect, Route, Switch, useLocation, useRoute } from 'wouter'
import { useSubscription, type Query } from '@/api/hooks'
import { refreshAll } from '@/api/queryClient'
import { Badge, Button, Empty, Icon, Loaded, Loading, Page } from '@/ui'
import { Boundary } from './Boundary'
import logo from './logo.svg'
import { Link, useParam } from './navigation'
import { PendingAlert } from './PendingAlert'
import { Home, serverScreens, worldScreens, type Screen } from './screens'
import { useCan, useCoversSetting, useSession } from './session'
import { WorldReleasedDocument } from './shell.generated'
import { Sidebar } from './Sidebar'
import { liveChannel, withChannel, WorldContext, type World } from './world'
import { useWorlds, type ListedWorld } from './worlds'

/** The page size of the query `Worlds`. */
const mostWorldsListed = 500

function useAddressedWorld(): World | null {
  const setting = useRoute<{ setting: string }>('/settings/:setting/*?')[1]?.setting
  const [channel] = useParam('channel', liveChannel)
  return useMemo(() => (setting ? { setting, channel } : null), [setting, channel])
}

export function Layout() {
  const [path] = useLocation()
  const world = useAddressedWorld()
  const worlds = useWorlds()
  const [menuOpenAt, setMenuOpenAt] = useState<string>()
  if (menuOpenAt && menuOpenAt !== path) setMenuOpenAt(undefined)
  const menuOpen = menuOpenAt === path
  const main = useRef<HTMLElement>(null)
  const shownPath = useRef(path)
  useEffect(() => {
    scrollTo(0, 0)
    // The link that led here may be gone, and the keyboard would then start over at the sidebar.
    if (shownPath.current !== path && document.activeElement === document.body) main.current?.focus({ preventScroll: true })
    shownPath.current = path
  }, [path])

  return (
    <div className="layout" data-menu={menuOpen}>
      <button className="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header className="topbar">
        <Link href="/" className="brand">
          <img src={logo} alt="" width={26} height={26} /> <span className={world ? 'sr-only' : undefined}>Lorekeep</span>
        </Link>
        {world && <Badge tone={world.channel === liveChannel ? 'good' : 'neutral'}>{`${world.setting} · ${world.channel}`}</Badge>}
        <Button variant="ghost" aria-expanded={menuOpen} aria-controls="sidebar" onClick={() => setMenuOpenAt(menuOpen ? undefined : path)}>
          <Icon name={menuOpen ? 'close' : 'menu'} /> Menu
        </Button>
      </header>
      <Sidebar addressed={world} worlds={worlds.data ?? []} />
      <main ref={main} tabIndex={-1}>
        <Boundary resetKey={path}>
          <Suspense fallback={<Loading />}>
            <Switch>
              <Route path="/">
                <Home />
              </Route>
              <Route path="/settings">
                <Redirect to="/" replace />
              </Route>
              <Route path="/settings/:setting" nest>
                {world && <WorldRoutes key={`${world.setting} ${world.channel}`} world={world} worlds={worlds} />}
              </Route>
              {serverScreens.map(route)}
              <Route>
                <NotFound />
              </Route>
            </Switch>
          </Suspense>
        </Boundary>
      </main>
    </div>
  )
}

function route(screen: Screen) {
  return (
    <Route key={screen.path} path={screen.path} nest>
      <Guarded key={screen.path} screen={screen} />
    </Route>
  )
}

function WorldRoutes({ world, worlds }: { world: World; worlds: Query<ListedWorld[]> }) {
  const operates = useCan()('OPERATOR')
  const covered = useCoversSetting()(world.setting)
  const seen = useRef<string>(undefined)
  useSubscription(WorldReleasedDocument, covered ? world : null, ({ released }) => {
    if (seen.current && seen.current !== released.id) refreshAll()
    seen.current = released.id
  })
  if (!covered) return <NotFound>Your key is limited to other settings than “{world.setting}”.</NotFound>
  const nodes = worlds.data
  if (!nodes) return <Loaded query={worlds}>{() => null}</Loaded>
  const listed = nodes.some(({ key, channel }) => key === world.setting && channel === world.channel)
  if (!listed && worlds.loading) return <Loading />
  if (!listed && nodes.length < mostWorldsListed) {
    return (
      <NotFound>
        Nothing that your key may read is released as “{world.setting}” on the channel “{world.channel}”.
      </NotFound>
    )
  }
  return (
    <WorldContext value={world}>
      {operates && <PendingAlert />}
      <Switch>
        <Route path="/">
          <Redirect to={withChannel('/releases', world.channel)} replace />
        </Route>
        {worldScreens.map(route)}
        <Route>
          <NotFound />
        </Route>
      </Switch>
    </WorldContext>
  )
}

function Guarded({ screen }: { screen: Screen }) {
  const { role } = useSession()
  if (useCan()(...screen.roles)) return <screen.component />
  return (
    <Page title={screen.label}>
      <Empty title="Your key does not allow this">
        Its role is {role.toLowerCase()}. Sign in with a key whose role is {screen.roles.join(' or ').toLowerCase()}.
      </Empty>
    </Page>
  )
}

function NotFound({ children = 'Check the address, or start from the list of settings.' }: { children?: React.ReactNode }) {
  return (
    <Page title="Not found">
      <Empty
        title="There is nothing here"
        action={
          <Link href="~/" className="button">
            All settings
          </Link>
        }
      >
        {children}
      </Empty>
    </Page>
  )
}
