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
