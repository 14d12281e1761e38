import { lazy, type ComponentType } from 'react'
import type { Role } from '@/api/schema.generated'
import type { IconName } from '@/ui'

export interface Screen {
  path: string
  label: string
  icon: IconName
  roles: Role[]
  component: ComponentType
}

const rulesets = lazy(() => import('@/screens/rulesets'))

/** The screens of one setting, under `/settings/:setting`. */
export const worldScreens: Screen[] = [
  { path: '/releases', label: 'Releases', icon: 'releases', roles: ['READER'], component: lazy(() => import('@/screens/releases')) },
  { path: '/content', label: 'Content', icon: 'content', roles: ['READER'], component: lazy(() => import('@/screens/content')) },
  {
    path: '/drafts',
    label: 'Drafts',
    icon: 'pencil',
    roles: ['AUTHOR', 'EDITOR', 'TRANSLATOR'],
    component: lazy(() => import('@/screens/drafts')),
  },
  { path: '/rulesets', label: 'Rulesets', icon: 'layers', roles: ['READER'], component: rulesets },
  {
    path: '/translations',
    label: 'Translations',
    icon: 'globe',
    roles: ['READER'],
    component: lazy(() => import('@/screens/translations')),
  },
  { path: '/shops', label: 'Shops', icon: 'shop', roles: ['READER'], component: lazy(() => import('@/screens/shops')) },
  { path: '/trades', label: 'Trades', icon: 'trades', roles: ['OPERATOR', 'BACKEND'], component: lazy(() => import('@/screens/trades')) },
  { path: '/economy', label: 'Economy', icon: 'chart', roles: ['OPERATOR', 'BACKEND'], component: lazy(() => import('@/screens/economy')) },
  {
    path: '/players',
    label: 'Players',
    icon: 'player',
    roles: ['OPERATOR', 'BACKEND'],
    component: lazy(() => import('@/screens/players')),
  },
  { path: '/webhooks', label: 'Webhooks', icon: 'send', roles: ['ADMIN'], component: lazy(() => import('@/screens/webhooks')) },
]

/** The screens of the whole server. */
export const serverScreens: Screen[] = [
  { path: '/publish', label: 'Publish', icon: 'upload', roles: ['AUTHOR'], component: lazy(() => import('@/screens/publish')) },
  { path: '/library', label: 'Library', icon: 'book', roles: ['READER'], component: rulesets },
  { path: '/console', label: 'Console', icon: 'console', roles: ['READER'], component: lazy(() => import('@/screens/console')) },
  { path: '/keys', label: 'Keys', icon: 'key', roles: ['ADMIN'], component: lazy(() => import('@/screens/keys')) },
  { path: '/audit', label: 'Audit log', icon: 'list', roles: ['ADMIN'], component: lazy(() => import('@/screens/audit')) },
]

export const Home = lazy(() => import('@/screens/home'))
