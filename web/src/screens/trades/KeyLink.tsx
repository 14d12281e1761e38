import type { ReactNode } from 'react'
import { Link } from '@/shell/navigation'
import { useWorld, worldHref } from '@/shell/world'

/** A player's or a shop's key, leading to its screen. */
export function KeyLink({ screen, of }: { screen: 'players' | 'shops'; of: string }) {
  return (
    <Link className="key" href={worldHref(useWorld(), `/${screen}/${encodeURIComponent(of)}`)}>
      {of}
    </Link>
  )
}

/** A link to the page of the trade or the transaction with the key `of`. */
export function RecordLink({ to, of, children }: { to: 'trades' | 'economy/transactions'; of: string; children: ReactNode }) {
  return <Link href={worldHref(useWorld(), `/${to}/${encodeURIComponent(of)}`)}>{children}</Link>
}
