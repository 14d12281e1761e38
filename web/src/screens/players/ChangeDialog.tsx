import { useState } from 'react'
import { ok, useIdempotent, useMutation } from '@/api/hooks'
import { useWorld } from '@/shell/world'
import { FormDialog, MoneyField, ReasonField, Select, TextField, toast } from '@/ui'
import { DefinitionKeyField } from './DefinitionKeyField'
import * as api from './players.generated'

/** A wallet, an item or a fact. Without a key, the operator names it. */
export interface Holding {
  kind: 'wallet' | 'item' | 'fact'
  key?: string
  name?: string
}

const verbs = ['Grant', 'Take', 'Set'] as const
type Verb = (typeof verbs)[number]

const walletChanges = { Grant: api.WalletGrantDocument, Take: api.WalletTakeDocument, Set: api.WalletSetDocument }
const itemChanges = { Grant: api.InventoryGrantDocument, Take: api.InventoryTakeDocument, Set: api.InventorySetDocument }
const factChanges = { Grant: api.FactGrantDocument, Take: api.FactTakeDocument, Set: api.FactSetDocument }

export function ChangeDialog({ player, holding, onClose }: { player: string; holding: Holding; onClose: () => void }) {
  const world = useWorld()
  const { kind } = holding
  const [verb, setVerb] = useState<Verb>(kind === 'fact' ? 'Set' : 'Grant')
  const [key, setKey] = useState(holding.key ?? '')
  const [amount, setAmount] = useState('')
  const [reason, setReason] = useState('')
  const changes = {
    wallet: useMutation<object, api.WalletGrantMutationVariables>(walletChanges[verb]),
    item: useMutation<object, api.InventoryGrantMutationVariables>(itemChanges[verb]),
    fact: useMutation<object, api.FactGrantMutationVariables>(factChanges[verb]),
  }
  const sendOnce = useIdempotent()

  function send(idempotencyKey: string) {
    const common = { ...world, player, reason, idempotencyKey }
    if (kind === 'wallet') return changes.wallet.run({ input: { ...common, currency: key, amount } })
    if (kind === 'item') return changes.item.run({ input: { ...common, item: key, quantity: Number(amount) } })
    return changes.fact.run({ input: { ...common, fact: key, value: Number(amount) } })
  }
  async function submit() {
    if (!ok(await sendOnce([verb, key, amount, reason], send))) return
    toast(`Changed ${holding.name ?? key}`)
    onClose()
  }
  const title = holding.name ? `Change ${holding.name}` : kind === 'item' ? 'Grant an item' : 'Set a fact'
  return (
    <FormDialog
      title={title}
      submitLabel={verb}
      danger={verb === 'Take'}
      onSubmit={submit}
      onClose={onClose}
      pending={changes[kind].pending}
      error={changes[kind].error}
    >
      {!holding.key &&
        (kind === 'item' ? (
          <DefinitionKeyField label="Item" kind="items" hint="The key of a definition of kind items." value={key} onChange={setKey} />
        ) : (
          <TextField label="Fact" required value={key} onChange={setKey} />
        ))}
      {holding.key && (
        <Select
          label="Action"
          value={verb}
          onChange={(value) => setVerb(value as Verb)}
          options={verbs.map((value) => ({ value, label: value }))}
        />
      )}
      {kind === 'wallet' ? (
        <MoneyField label="Amount" required value={amount} onChange={setAmount} />
      ) : (
        <TextField
          label={kind === 'item' ? 'Units' : 'Value'}
          type="number"
          min={kind === 'item' ? 0 : -(2 ** 31)}
          max={2 ** 31 - 1}
          required
          value={amount}
          onChange={setAmount}
        />
      )}
      <ReasonField value={reason} onChange={setReason} />
    </FormDialog>
  )
}
