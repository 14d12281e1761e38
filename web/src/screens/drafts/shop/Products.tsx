import { useId, useState } from 'react'
import type { Json } from '@/api/json'
import { useParam } from '@/shell/navigation'
import { Badge, Button, Card, Empty, FormDialog, hasWords, SearchField, TextField, toast } from '@/ui'
import { PriceCurve } from '../../shops/charts/PriceCurve'
import { useDraftQuery } from '../draft'
import { FieldsAt } from '../form/Field'
import type { EditedDefinition } from '../form/useDefinition'
import { Suggestions } from '../Suggestions'
import { isWithin, valueAt } from '../values'
import { DraftPriceCurveDocument } from './shop.generated'
import { append, listAt, textAt, useLastValid, useLatest } from './useShop'

interface Product {
  /** Its key, or its position if the key is repeated or is the hash of an item object. */
  name: string
  index: number
  pointer: string
  value: Json
}

function productsOf({ body }: EditedDefinition): Product[] {
  const taken = new Set([''])
  return listAt(body, '/items').map((value, index) => {
    const key = textAt(value, '/key') || textAt(value, '/item')
    const name = taken.has(key) ? `Product ${index + 1}` : key
    taken.add(key)
    return { name, index, pointer: `/items/${index}`, value }
  })
}

const modeOf = (product: Json) => textAt(product, '/priceMode') || 'DYNAMIC'
const mostWithoutFilter = 12

/** A shop's products, beside the form of one. */
export function Products({ shop }: { shop: EditedDefinition }) {
  const [named, select] = useParam('product')
  const [filter, setFilter] = useState('')
  const [adding, setAdding] = useState(false)
  const products = productsOf(shop)
  const selected = products.find(({ name }) => name === named) ?? products[0]
  // Typing is saved when it ends. By then somebody may have moved the product, so the change goes to where it is now.
  const latest = useLatest(products)
  const following = (product: Product): EditedDefinition => ({
    ...shop,
    set(pointer, seen, value) {
      const now = latest.current.find(({ name }) => name === product.name)
      if (!now) return toast(`Not saved: ${product.name} has been removed from the shop`)
      shop.set(now.pointer + pointer.slice(product.pointer.length), seen, value)
    },
  })
  function move({ name, index, value }: Product, to: number) {
    const list = listAt(shop.body, '/items')
    select(name)
    shop.set('/items', list, list.toSpliced(index, 1).toSpliced(to, 0, value))
  }
  const add = shop.canEdit && (
    <Button small onClick={() => setAdding(true)}>
      Add a product
    </Button>
  )
  const actions = selected && shop.canEdit && (
    <>
      <Button small disabled={selected.index === 0} onClick={() => move(selected, selected.index - 1)}>
        Move up
      </Button>
      <Button small disabled={selected.index === products.length - 1} onClick={() => move(selected, selected.index + 1)}>
        Move down
      </Button>
      <Button small onClick={() => shop.set(selected.pointer, selected.value, undefined)}>
        Remove
      </Button>
    </>
  )
  return (
    <>
      {selected ? (
        <div className="shop-products">
          <Card title="Products" actions={add}>
            {(products.length > mostWithoutFilter || filter) && <SearchField label="Find a product" value={filter} onChange={setFilter} />}
            <ul className="shop-product-list" aria-label="Products">
              {products
                .filter(({ name }) => hasWords(name, filter))
                .map((product) => (
                  <li key={product.name}>
                    <button type="button" aria-current={product === selected} onClick={() => select(product.name)}>
                      <bdi>{product.name}</bdi> <Summary shop={shop} product={product} />
                    </button>
                  </li>
                ))}
            </ul>
          </Card>
          {/* Without this, the first product would give way to one that somebody else moves above it. */}
          <div onFocus={() => select(selected.name)}>
            <Card title={<bdi>{selected.name}</bdi>} actions={actions}>
              <ProductForm key={selected.name} shop={following(selected)} product={selected} />
            </Card>
          </div>
        </div>
      ) : (
        <Empty title="This shop has no products" action={add} />
      )}
      {adding && <AddProduct shop={shop} onAdded={select} onClose={() => setAdding(false)} />}
    </>
  )
}

function Summary({ shop, product: { pointer, value } }: { shop: EditedDefinition; product: Product }) {
  const hasError = shop.problems.some((problem) => isWithin(problem.pointer, pointer) && problem.diagnostic.severity === 'ERROR')
  if (hasError) return <Badge tone="bad">Error</Badge>
  const mode = modeOf(value)
  const price = valueAt(value, mode === 'FIXED' ? '/fixedBuyPrice' : '/dynamicPricing/price')
  const text = mode === 'ITEMS' ? 'barter' : typeof price === 'number' && `${mode === 'FIXED' ? '' : 'from '}${price}`
  return <span className="muted figures">{text}</span>
}

const priceFields: Record<string, Record<string, string>> = {
  FIXED: { fixedBuyPrice: 'Buy price', fixedSellPrice: 'Sell price' },
  ITEMS: { itemPrice: 'Price in items' },
  DYNAMIC: {
    'dynamicPricing/price': 'Buy price',
    'dynamicPricing/max': 'Highest buy price',
    'dynamicPricing/min': 'Lowest buy price',
    'dynamicPricing/sellPrice': 'Sell price',
    'dynamicPricing/sellPriceMax': 'Highest sell price',
    'dynamicPricing/sellPriceMin': 'Lowest sell price',
    'dynamicPricing/step': 'Step',
    'dynamicPricing/rounding': 'Rounding',
  },
}
const limitFields = {
  playerLimit: 'For one player',
  globalLimit: 'For all players',
  lifetimeLimit: 'For one player, ever',
  buyEnabled: 'Can be bought',
  sellEnabled: 'Can be sold',
}

function ProductForm({ shop, product }: { shop: EditedDefinition; product: Product }) {
  const section = (title: string, labels: Record<string, string>) => (
    <section className="stack">
      <h3>{title}</h3>
      <FieldsAt definition={shop} pointer={product.pointer} labels={labels} />
    </section>
  )
  const tax: Record<string, string> = textAt(shop.body, '/taxMode') === 'PER_ITEM' ? { taxRateOverride: 'Tax in percent' } : {}
  return (
    <div className="stack">
      <div className="shop-columns">
        {section('Stock and prices', {
          'dynamicPricing/stockMax': 'Full stock',
          priceMode: 'Price mode',
          ...priceFields[modeOf(product.value)],
          ...tax,
        })}
        <div className="stack">
          <Curve shop={shop.key} item={product.name} />
          {section('Limits', limitFields)}
        </div>
      </div>
      {section('Texts', { name: 'Name', lore: 'Lore' })}
      {section('Bundle, criteria and place', { grants: 'Grants', costs: 'Costs', criteria: 'Criteria', guiSlot: 'Pinned slot' })}
    </div>
  )
}

function Curve({ shop, item }: { shop: string; item: string }) {
  const draft = useDraftQuery(DraftPriceCurveDocument, { shop, item }).data?.draft
  const shown = useLastValid(draft?.shop)
  return (
    <>
      {!!shown?.item?.priceCurve.length && (
        <PriceCurve points={shown.item.priceCurve} state={shown.item.state} symbol={shown.currency.symbol} />
      )}
      {draft?.valid === false && <p className="muted small">The price curve is drawn again when the draft has no errors.</p>}
    </>
  )
}

function AddProduct({ shop, onAdded, onClose }: { shop: EditedDefinition; onAdded: (name: string) => void; onClose: () => void }) {
  const list = useId()
  const [item, setItem] = useState('')
  const [key, setKey] = useState('')
  const name = key.trim() || item.trim()
  const isTaken = productsOf(shop).some((product) => product.name === name)
  const error = isTaken ? { message: `The shop already has a product “${name}”. Give this one another key.` } : undefined
  function submit() {
    append(shop, '/items', { item: item.trim(), ...(key.trim() && { key: name }), priceMode: 'FIXED' })
    onClose()
    onAdded(name)
  }
  return (
    <FormDialog title="Add a product" submitLabel="Add" disabled={!item.trim() || isTaken} onSubmit={submit} {...{ error, onClose }}>
      <TextField label="Item" value={item} onChange={setItem} list={list} autoComplete="off" required />
      <Suggestions id={list} text={item} reference={shop.kind.referenceAt('/items/0/item')} />
      <TextField label="Key" value={key} onChange={setKey} hint="By default the item’s. Stock and limits are counted by this." />
    </FormDialog>
  )
}
