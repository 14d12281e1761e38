import { useEffect, type ReactNode } from 'react'
import { useLocation } from 'wouter'
import { Link } from '@/shell/navigation'

interface Destination {
  label: string
  href: string
}

interface PageProps {
  title: string
  description?: ReactNode
  actions?: ReactNode
  crumbs?: Destination[]
  children?: ReactNode
}

export function Page({ title, description, actions, crumbs, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Lorekeep`
  }, [title])
  return (
    <div className="page">
      <div className="page-head">
        <div>
          {crumbs && (
            <nav className="crumbs" aria-label="Breadcrumbs">
              {crumbs.map(({ label, href }) => (
                <span key={href}>
                  <Link href={href}>{label}</Link>
                </span>
              ))}
            </nav>
          )}
          <h1>
            <bdi>{title}</bdi>
          </h1>
          {description && <div className="muted">{description}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  )
}

interface CardProps {
  title?: ReactNode
  actions?: ReactNode
  /** Leaves out the padding, for a table. */
  flush?: boolean
  children?: ReactNode
}

export function Card({ title, actions, flush, children }: CardProps) {
  return (
    <section className="card">
      {(title || actions) && (
        <div className="card-head">
          {title && <h2>{title}</h2>}
          {actions && <div className="row">{actions}</div>}
        </div>
      )}
      <div className={flush ? 'card-flush' : 'card-body stack'}>{children}</div>
    </section>
  )
}

/** Links to the parts of a screen. The current one is the longest that the address starts with. */
export function Tabs({ label, tabs }: { label: string; tabs: Destination[] }) {
  const [path] = useLocation()
  const pathOf = ({ href }: Destination) => decodeURI(href.replace(/\/?(\?.*)?$/, '/'))
  const [current] = tabs.filter((tab) => `${path}/`.startsWith(pathOf(tab))).sort((a, b) => pathOf(b).length - pathOf(a).length)
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <Link key={tab.href} href={tab.href} aria-current={tab === current ? 'page' : undefined}>
          {tab.label}
        </Link>
      ))}
    </nav>
  )
}
