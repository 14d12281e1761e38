import { useState } from 'react'
import { useLocation } from 'wouter'
import { useSearch } from 'wouter/use-browser-location'
import { signOut } from '@/api/credential'
import { useStore } from '@/api/store'
import { Badge, Button, Icon, Select, words, type IconName } from '@/ui'
import logo from './logo.svg'
import { Link, useNavigate } from './navigation'
import { serverScreens, worldScreens } from './screens'
import { useCan, useSession } from './session'
import { theme, toggleTheme } from './theme'
import { worldHref, type World } from './world'
import { useMainChannel, type ListedWorld } from './worlds'

function useDefaultWorld(worlds: ListedWorld[]) {
  const mainOf = useMainChannel()
  return (setting = worlds[0]?.key): World | null => {
    const main = mainOf(worlds.filter(({ key }) => key === setting))
    return main ? { setting: main.key, channel: main.channel } : null
  }
}

/** Publish opens on the setting and channel that the picker shows. A choice made on Publish is kept until the picker changes. */
function usePublishHref(world: World | null): string {
  const [path] = useLocation()
  const search = useSearch()
  const picked = world ? `?${new URLSearchParams({ prefer: world.setting, to: world.channel }).toString()}` : ''
  const [last, setLast] = useState({ picked, search: picked })
  const wanted = path === '/publish' ? search : last.picked === picked ? last.search : picked
  if (last.picked !== picked || last.search !== wanted) setLast({ picked, search: wanted })
  return `/publish${wanted}`
}

export function Sidebar({ addressed, worlds }: { addressed: World | null; worlds: ListedWorld[] }) {
  const can = useCan()
  const [path] = useLocation()
  const defaultWorld = useDefaultWorld(worlds)
  const [last, setLast] = useState(addressed)
  const known = worlds.some(({ key, channel }) => key === addressed?.setting && channel === addressed.channel)
  if (known && addressed !== last) setLast(addressed)
  const world = (worlds.some(({ key }) => key === last?.setting) ? last : null) ?? defaultWorld()
  const publishHref = usePublishHref(world)
  const section = `/${path.split('/')[addressed ? 3 : 1] ?? ''}`

  return (
    <aside className="sidebar" id="sidebar">
      <Link href="/" className="brand">
        <img src={logo} alt="" width={26} height={26} /> Lorekeep
      </Link>
      {world && (
        <nav aria-label="Setting">
          <WorldPicker world={world} worlds={worlds} page={addressed ? section : '/releases'} />
          {worldScreens
            .filter(({ roles }) => can(...roles))
            .map(({ path, label, icon }) => (
              <NavLink key={path} href={worldHref(world, path)} label={label} icon={icon} current={!!addressed && section === path} />
            ))}
        </nav>
      )}
      <nav aria-label="Server">
        <p className="nav-heading">Server</p>
        <NavLink href="/" label="All settings" icon="grid" current={path === '/'} />
        {serverScreens
          .filter(({ roles }) => can(...roles))
          .map(({ path, label, icon }) => (
            <NavLink
              key={path}
              href={path === '/publish' ? publishHref : path}
              label={label}
              icon={icon}
              current={!addressed && section === path}
            />
          ))}
      </nav>
      <Account />
    </aside>
  )
}

function NavLink({ href, label, icon, current }: { href: string; label: string; icon: IconName; current: boolean }) {
  return (
    <Link href={href} className="nav-link" aria-current={current ? 'page' : undefined}>
      <Icon name={icon} /> {label}
    </Link>
  )
}

function WorldPicker({ world, worlds, page }: { world: World; worlds: ListedWorld[]; page: string }) {
  const navigate = useNavigate()
  const defaultWorld = useDefaultWorld(worlds)
  const go = (next: World | null) => next && navigate(worldHref(next, page))
  // A setting may have another name on each channel. The chosen channel's comes last, and so wins.
  const named = [...worlds, ...worlds.filter(({ channel }) => channel === world.channel)]
  const settings = new Map(named.map(({ key, displayName }) => [key, displayName]))
  const channels = worlds.filter(({ key }) => key === world.setting).map(({ channel }) => ({ value: channel, label: channel }))
  return (
    <div className="world-picker">
      <Select
        label="Setting"
        value={world.setting}
        onChange={(setting) => go(defaultWorld(setting))}
        options={[...settings].map(([value, label]) => ({ value, label }))}
      />
      <Select label="Channel" value={world.channel} onChange={(channel) => go({ ...world, channel })} options={channels} />
    </div>
  )
}

function Account() {
  const { name, role, version } = useSession()
  const dark = useStore(theme) === 'dark'
  return (
    <div className="account">
      <div className="spread">
        <strong className="truncate" title={name}>
          {name}
        </strong>
        <Badge>{words(role)}</Badge>
      </div>
      <div className="spread">
        <Button small onClick={signOut}>
          Sign out
        </Button>
        <Button small variant="ghost" onClick={toggleTheme} aria-label={dark ? 'Use the light theme' : 'Use the dark theme'}>
          <Icon name={dark ? 'sun' : 'moon'} />
        </Button>
      </div>
      <span className="muted small truncate" title={version}>
        Version: {version}
      </span>
    </div>
  )
}
