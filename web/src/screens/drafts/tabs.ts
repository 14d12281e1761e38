import { lazy, type ComponentType } from 'react'

interface Tab {
  path: string
  label: string
  component: ComponentType
}

/** The screens of one draft, under `/settings/:setting/drafts/:id`. */
export const tabs: Tab[] = [
  { path: '/definitions', label: 'Definitions', component: lazy(() => import('./Definitions')) },
  { path: '/shops', label: 'Shops', component: lazy(() => import('./shop/Shops')) },
  { path: '/translations', label: 'Translations', component: lazy(() => import('../translations/DraftTranslations')) },
  { path: '/review', label: 'Review', component: lazy(() => import('./review/Review')) },
]
