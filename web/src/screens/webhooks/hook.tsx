import type { WebhookEventType } from '@/api/schema.generated'
import { Badge } from '@/ui'
import type { HookFragment } from './webhooks.generated'

export const eventNames: Record<WebhookEventType, string> = {
  TRADE_SETTLED: 'Trade settled',
  TRADE_REVERSED: 'Trade reversed',
  RELEASE_CREATED: 'Release created',
  TRANSACTION_APPLIED: 'Transaction applied',
  TRANSACTION_REVERSED: 'Transaction reversed',
  WEBHOOK_TESTED: 'Test',
}

/** Leaves out the path, which for Discord is a credential. */
export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).host : ''
}

export function HookState({ hook }: { hook: HookFragment }) {
  if (!hook.enabled) return <Badge>Off</Badge>
  return hook.pausedUntil ? <Badge tone="warn">Backing off</Badge> : <Badge tone="good">On</Badge>
}
