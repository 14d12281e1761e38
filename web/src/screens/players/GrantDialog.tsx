import { useState } from 'react'
import { ok, useIdempotent, useMutation, useQuery } from '@/api/hooks'
import type { TransactionStepInput } from '@/api/schema.generated'
import { useWorld } from '@/shell/world'
import { Button, FormDialog, Message, MoneyField, Notice, plural, ReasonField, Select, TextField, toast } from '@/ui'
import { TransactionApplyDocument, WalletCurrenciesDocument } from '../economy/economy.generated'
import { DefinitionKeyField } from './DefinitionKeyField'

const kinds = { item: 'Item', currency: 'Money', fact: 'Fact', roll: 'Loot table' }
const maxSteps = 100

interface Line {
  /** Tells the lines apart while some are removed. */
  id: number
  kind: keyof typeof kinds
  key: string
  amount: string
}

const blankLine = (id: number): Line => ({ id, kind: 'item', key: '', amount: '1' })

function stepOf(player: string, { kind, key, amount }: Line): TransactionStepInput {
  if (kind === 'currency') return { player, currency: key, amount }
  if (kind === 'item') return { player, item: key, quantity: Number(amount) }
  if (kind === 'fact') return { player, fact: key, add: Number(amount) }
  return { player, roll: key, times: Number(amount) }
}

/** Gives a player money, items, facts and rolls in one transaction. */
export function GrantDialog({ player, onClose }: { player: string; onClose: () => void }) {
  const world = useWorld()
  const [lines, setLines] = useState([blankLine(0)])
  const [reason, setReason] = useState('')
  const [refusedLine, setRefusedLine] = useState<Line>()
  const { run, pending, error } = useMutation(TransactionApplyDocument)
  const sendOnce = useIdempotent()

  async function submit() {
    const input = { ...world, reason, source: 'dashboard', steps: lines.map((line) => stepOf(player, line)) }
    const answer = await sendOnce(input, (idempotencyKey) => run({ input: { ...input, idempotencyKey } }))
    const field = answer?.transactionApply.userErrors[0]?.field ?? []
    setRefusedLine(field.includes('steps') ? lines[Number(field[field.indexOf('steps') + 1])] : undefined)
    if (!ok(answer)) return
    toast(`Granted ${plural(lines.length, 'thing')}`)
    onClose()
  }
  return (
    <FormDialog
      wide
      title={`Grant to ${player}`}
      submitLabel="Grant"
      onSubmit={submit}
      error={refusedLine ? undefined : error}
      {...{ pending, onClose }}
    >
      <p className="muted">The player gets all of these or none, in one transaction that an operator can reverse.</p>
      {lines.map((line, index) => (
        <fieldset key={line.id} className="stack" aria-label={`Line ${index + 1}`}>
          <div className="toolbar fill">
            <LineFields line={line} onChange={(changed) => setLines(lines.map((other) => (other === line ? changed : other)))} />
            <Button disabled={lines.length === 1} onClick={() => setLines(lines.filter((other) => other !== line))}>
              Remove
            </Button>
          </div>
          {line === refusedLine && error && (
            <Notice tone="bad">
              <Message text={error.message} />
            </Notice>
          )}
        </fieldset>
      ))}
      <div className="row">
        <Button disabled={lines.length === maxSteps} onClick={() => setLines([...lines, blankLine((lines.at(-1)?.id ?? 0) + 1)])}>
          Add a line
        </Button>
      </div>
      <ReasonField value={reason} onChange={setReason} />
    </FormDialog>
  )
}

function LineFields({ line, onChange }: { line: Line; onChange: (line: Line) => void }) {
  const currencies = useQuery(WalletCurrenciesDocument, useWorld()).data?.setting?.walletCurrencies ?? []
  const field = (name: 'key' | 'amount') => ({ value: line[name], onChange: (value: string) => onChange({ ...line, [name]: value }) })
  return (
    <>
      <Select
        label="What"
        value={line.kind}
        onChange={(kind) => onChange({ ...blankLine(line.id), kind: kind as Line['kind'] })}
        options={Object.entries(kinds).map(([value, label]) => ({ value, label }))}
      />
      {line.kind === 'item' && <DefinitionKeyField label="Item" kind="items" {...field('key')} />}
      {line.kind === 'roll' && <DefinitionKeyField label="Table" kind="economy-loot-tables" {...field('key')} />}
      {line.kind === 'fact' && <TextField label="Fact" required {...field('key')} />}
      {line.kind === 'currency' ? (
        <>
          <Select
            label="Currency"
            required
            options={[{ value: '', label: 'Choose…' }, ...currencies.map(({ key, name }) => ({ value: key, label: name || key }))]}
            {...field('key')}
          />
          <MoneyField label="Amount" required {...field('amount')} />
        </>
      ) : (
        <TextField
          label={{ item: 'Units', fact: 'Add', roll: 'Rolls' }[line.kind]}
          type="number"
          min={1}
          max={2 ** 31 - 1}
          required
          {...field('amount')}
        />
      )}
    </>
  )
}
