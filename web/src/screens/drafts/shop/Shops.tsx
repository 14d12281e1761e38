import { useState } from 'react'
import { Link, setParams, useParam } from '@/shell/navigation'
import { Button, Card, Empty, FormDialog, Loaded, Select, TextField } from '@/ui'
import { useDefinitionsHref } from '../AddDialog'
import { DiagnosticList } from '../DiagnosticList'
import { useDraft, useDraftQuery } from '../draft'
import { DraftTargetsDocument } from '../drafts.generated'
import { FieldsAt } from '../form/Field'
import type { EditedDefinition } from '../form/useDefinition'
import { changeOf } from '../values'
import { MenuEditor } from './MenuEditor'
import { Products } from './Products'
import { DraftShopDiagnosticsDocument } from './shop.generated'
import { shopKind, textAt, useShopDefinition } from './useShop'
import '../../shops/menu/menu.css'
import '../../shops/shops.css'
import './shop.css'

const parts = { products: 'Products', rules: 'Money, limits and resets', texts: 'Texts', menu: 'Menu' }

/** The draft's shops, one at a time. */
export default function Shops() {
  const { canEdit } = useDraft()
  const [named] = useParam('shop')
  const [part, setPart] = useParam('part', 'products')
  const [adding, setAdding] = useState(false)
  const add = canEdit && <Button onClick={() => setAdding(true)}>New shop</Button>
  return (
    <Loaded query={useDraftQuery(DraftTargetsDocument, { kind: shopKind, withRows: false })}>
      {({ draft }) => {
        const keys = draft?.table.keys ?? []
        const key = named || keys[0]
        return (
          <>
            {key ? (
              <>
                <div className="toolbar shop-toolbar">
                  <Select
                    label="Shop"
                    value={key}
                    onChange={openShop}
                    options={[...new Set([...keys, key])].map((value) => ({ value, label: value }))}
                  />
                  <div className="row" role="group" aria-label="Part of the shop">
                    {Object.entries(parts).map(([name, label]) => (
                      <Button
                        key={name}
                        variant={name === part ? 'primary' : undefined}
                        aria-pressed={name === part}
                        onClick={() => setPart(name)}
                      >
                        {label}
                      </Button>
                    ))}
                  </div>
                  {add}
                </div>
                <Shop key={key} shopKey={key} part={part} />
              </>
            ) : (
              <Empty title="This draft has no shops" action={add} />
            )}
            {adding && <NewShop taken={keys} onClose={() => setAdding(false)} />}
          </>
        )
      }}
    </Loaded>
  )
}

const openShop = (shop: string) => setParams({ shop, product: null, layout: null })

function NewShop({ taken, onClose }: { taken: string[]; onClose: () => void }) {
  const { outbox } = useDraft()
  const [typed, setTyped] = useState('')
  const key = typed.trim()
  const error = taken.includes(key) ? { message: `There is already a shop “${key}”.` } : undefined
  function submit() {
    outbox.edit([changeOf({ kind: shopKind, key, pointer: '' }, undefined, { title: key, items: [] })])
    onClose()
    openShop(key)
  }
  return (
    <FormDialog title="New shop" submitLabel="Add" disabled={!key || !!error} onSubmit={submit} {...{ error, onClose }}>
      <TextField label="Key" value={typed} onChange={setTyped} required hint="The game opens the shop by this." />
    </FormDialog>
  )
}

function Shop({ shopKey, part }: { shopKey: string; part: string }) {
  const href = useDefinitionsHref()
  const Part = { rules: Rules, texts: Texts, menu: MenuEditor }[part] ?? Products
  return (
    <Loaded query={useShopDefinition(shopKind, shopKey)}>
      {(shop) =>
        shop ? (
          <>
            <Part shop={shop} />
            <Diagnostics shop={shop} />
            <p className="muted small">
              To change any other field, or to duplicate or delete the shop, <Link href={href(shopKind, shopKey)}>open its definition</Link>
              .
            </p>
          </>
        ) : (
          <Empty title="No such shop">This draft has no shop “{shopKey}”.</Empty>
        )
      }
    </Loaded>
  )
}

/** The shop's warnings, and every error of the draft, since removing a product can break a category or a promotion. */
function Diagnostics({ shop }: { shop: EditedDefinition }) {
  const all = useDraftQuery(DraftShopDiagnosticsDocument, {}).data?.draft?.diagnostics ?? []
  const own = new Set(shop.problems.map(({ diagnostic }) => diagnostic.message))
  return <DiagnosticList diagnostics={all.filter(({ severity, message }) => severity === 'ERROR' || own.has(message))} />
}

const time = { 'reset/value/hour': 'Hour', 'reset/value/minute': 'Minute', timeZone: 'Time zone' }
const resetFields: Record<string, Record<string, string>> = {
  interval: { 'reset/value/seconds': 'Seconds' },
  daily: time,
  weekly: { 'reset/value/day': 'Day of the week', ...time },
  monthly: { 'reset/value/day': 'Day of the month', ...time },
  cron: { 'reset/value/expression': 'Expression', timeZone: 'Time zone' },
}
const currencyFields: Record<string, Record<string, string>> = {
  VAULT: { wallet: 'Wallet' },
  PLACEHOLDER: { balancePlaceholder: 'Balance placeholder', addCommand: 'Command that adds', removeCommand: 'Command that removes' },
}
const limitFields = {
  globalPlayerLimit: 'Units that one player may buy',
  globalBuyLimit: 'Units that all players may buy',
  globalSellLimit: 'Units that all players may sell',
  perPlayer: 'A stock for each player',
  inventorySlots: 'Inventory slots',
  criteria: 'Criteria',
}

function Rules({ shop }: { shop: EditedDefinition }) {
  const fields = (labels: Record<string, string>) => <FieldsAt definition={shop} pointer="" labels={labels} />
  const currency = currencyFields[textAt(shop.body, '/currency') || 'VAULT']
  return (
    <div className="shop-columns">
      <div className="stack">
        <Card title="Money">
          {fields({ currency: 'Currency', ...currency, currencySymbol: 'Symbol', taxRate: 'Tax in percent', taxMode: 'Tax mode' })}
        </Card>
        <Card title="Resets">
          {fields({ 'reset/case': 'Reset', ...resetFields[textAt(shop.body, '/reset/case')], itemPools: 'Pools to draw from' })}
        </Card>
      </div>
      <Card title="Limits">{fields(limitFields)}</Card>
    </div>
  )
}

/** Turns `cannotAffordMessage` into `Cannot afford message`. */
const labelOf = (name: string) =>
  name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (first) => first.toUpperCase())

function Texts({ shop }: { shop: EditedDefinition }) {
  const names = Object.keys(shop.kind.schemaAt(shop.body, '').properties ?? {})
  const texts = names.filter((name) => shop.kind.isText(`/${name}`) || /(Format|Icon)$/.test(name))
  const fields = (chosen: string[]) => (
    <FieldsAt definition={shop} pointer="" labels={Object.fromEntries(chosen.map((name) => [name, labelOf(name)]))} />
  )
  const isMessage = (name: string) => name.endsWith('Message')
  return (
    <div className="shop-columns">
      <Card title="Messages">{fields(texts.filter(isMessage))}</Card>
      <Card title="Titles, labels and formats">{fields(texts.filter((name) => !isMessage(name)))}</Card>
    </div>
  )
}
