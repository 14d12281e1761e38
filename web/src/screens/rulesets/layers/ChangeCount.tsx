import { Badge, plural } from '@/ui'

export function ChangeCount({ count }: { count: number }) {
  return <Badge tone={count > 0 ? 'accent' : 'neutral'}>{plural(count, 'change')}</Badge>
}
