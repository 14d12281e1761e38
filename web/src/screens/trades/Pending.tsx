import { useState } from 'react'
import { ok, useMutation, useQuery } from '@/api/hooks'
import type { PendingTradeOutcome } from '@/api/schema.generated'
import { useCan } from '@/shell/session'
import { useWorld } from '@/shell/world'
import {
  Button,
  Card,
  Empty,
  ErrorNotice,
  Facts,
  formatCount,
  formatMoney,
  FormDialog,
  Loaded,
  Notice,
  Pager,
  ReasonField,
  Select,
  Time,
  toast,
  usePaging,
} from '@/ui'
import { KeyLink } from './KeyLink'
import {
  PendingTradeResolveDocument,
  PendingTradeRetryDocument,
  PendingTradesDocument,
  PlayerPendingTradeDocument,
  type PendingRowFragment,
  type PendingTradeRetryMutation,
} from './pending.generated'

const pollInterval = 5000

const order = ({ side, quantity, itemKey, total }: PendingRowFragment) =>
  `${side === 'BUY' ? 'Buys' : 'Sells'} ${formatCount(quantity)} × ${itemKey} for ${formatMoney(total)}`

function announce({ trade, pendingTrade }: PendingTradeRetryMutation['pendingTradeRetry']) {
  if (pendingTrade) toast('The game still gives no answer')
  else toast(trade ? 'The trade is settled' : 'The trade is called off, and what it reserved is released')
}

export function Pending() {
  const operates = useCan()('OPERATOR')
  const paging = usePaging()
  const query = useQuery(PendingTradesDocument, { ...useWorld(), after: paging.after }, { pollInterval })
  const [resolving, setResolving] = useState<PendingRowFragment>()
  return (
    <>
      <p className="muted">
        These wait to hear whether the game moved the money. The server keeps asking; until it knows, the player cannot trade in that
        currency.
      </p>
      <Loaded query={query}>
        {({ setting }) =>
          setting && (
            <>
              {setting.pendingTrades.nodes.length === 0 && (
                <Empty title="Nothing is pending">The game has answered every trade in its own currency.</Empty>
              )}
              {setting.pendingTrades.nodes.map((trade) => (
                <PendingCard key={trade.key} trade={trade} onResolve={operates ? () => setResolving(trade) : undefined} />
              ))}
              <Pager paging={paging} connection={setting.pendingTrades} />
            </>
          )
        }
      </Loaded>
      {resolving && <ResolveDialog trade={resolving} onClose={() => setResolving(undefined)} />}
    </>
  )
}

/** A player's pending trade. It shows nothing if they have none. */
export function PlayerPending({ player }: { player: string }) {
  const operates = useCan()('OPERATOR')
  const trade = useQuery(PlayerPendingTradeDocument, { ...useWorld(), player }, { pollInterval }).data?.setting?.player?.pendingTrade
  const [resolving, setResolving] = useState<PendingRowFragment>()
  return (
    <>
      {trade && (
        <>
          <Notice tone="warn">
            A trade is pending. Until the game says whether it moved the money, this player cannot trade in that currency.
          </Notice>
          <PendingCard key={trade.key} trade={trade} onResolve={operates ? () => setResolving(trade) : undefined} />
        </>
      )}
      {resolving && <ResolveDialog trade={resolving} onClose={() => setResolving(undefined)} />}
    </>
  )
}

/** `onResolve` is absent for a key that may only look. */
function PendingCard({ trade, onResolve }: { trade: PendingRowFragment; onResolve?: () => void }) {
  const world = useWorld()
  const retry = useMutation(PendingTradeRetryDocument)
  async function askAgain() {
    const answer = await retry.run({ input: { ...world, trade: trade.key } })
    if (answer && ok(answer)) announce(answer.pendingTradeRetry)
  }
  const actions = onResolve && (
    <>
      <Button small busy={retry.pending} onClick={askAgain}>
        Ask again
      </Button>
      <Button small onClick={onResolve}>
        Resolve
      </Button>
    </>
  )
  return (
    <Card title={order(trade)} actions={actions}>
      <ErrorNotice error={retry.error} />
      <Facts
        items={[
          ['Player', <KeyLink screen="players" of={trade.playerKey} />],
          ['Shop', <KeyLink screen="shops" of={trade.shopKey} />],
          ['Since', <Time value={trade.createdAt} />],
          [
            'Calls',
            trade.failedAttempts === 0 ? 'The first is under way' : `${formatCount(trade.failedAttempts)} failed: ${trade.failure}`,
          ],
          ['Next call', <Time value={trade.nextAttemptAt} />],
        ]}
      />
    </Card>
  )
}

const outcomes: { value: PendingTradeOutcome | ''; label: string }[] = [
  { value: '', label: 'Choose…' },
  { value: 'APPLIED', label: 'It moved the money: settle the trade' },
  { value: 'REFUSED', label: 'It never will: call the trade off' },
]

function ResolveDialog({ trade, onClose }: { trade: PendingRowFragment; onClose: () => void }) {
  const world = useWorld()
  const [chosen, setChosen] = useState('')
  const [reason, setReason] = useState('')
  const { run, pending, error } = useMutation(PendingTradeResolveDocument)
  const outcome = outcomes.find(({ value }) => value === chosen)?.value
  async function submit() {
    const answer = outcome && (await run({ input: { ...world, trade: trade.key, outcome, reason } }))
    if (!answer || !ok(answer)) return
    announce(answer.pendingTradeResolve)
    onClose()
  }
  return (
    <FormDialog
      danger
      title="Resolve a pending trade"
      submitLabel="Resolve"
      disabled={!outcome}
      onSubmit={submit}
      {...{ pending, error, onClose }}
    >
      <p>Look this call up in the game’s own records first. A wrong answer costs the player or the shop, and cannot be undone.</p>
      <Facts
        items={[
          ['Key', <code>{trade.key}</code>],
          ['Command', <code>{trade.command}</code>],
        ]}
      />
      <Select label="What the game did" value={chosen} onChange={setChosen} options={outcomes} />
      <ReasonField required value={reason} onChange={setReason} />
    </FormDialog>
  )
}
