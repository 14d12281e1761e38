import { useState } from 'react'
import { isObject } from '@/api/json'
import { useParam } from '@/shell/navigation'
import { Button, Card, ErrorNotice, Loaded, Notice, Select } from '@/ui'
import { MenuBoard } from '../../shops/menu/MenuBoard'
import { useDraftQuery } from '../draft'
import { FieldsAt } from '../form/Field'
import type { EditedDefinition } from '../form/useDefinition'
import { valueAt } from '../values'
import { cellsOf, firstLayout, mostRows, numberIn } from './layout'
import { LayoutGrid } from './LayoutGrid'
import { DraftMenuDocument } from './shop.generated'
import { listAt, shellKind, textAt, useLastValid, useShopDefinition } from './useShop'

const menuFields = {
  title: 'Title',
  rows: 'Rows',
  fillerItem: 'Filler',
  lockedItem: 'Locked product',
  mainLayoutId: 'Main layout',
  subMenuLayoutId: 'Submenu layout',
  baseMenuId: 'Shell',
}

/** The layouts of a shop and of its shell, beside the menu as the server draws it. */
export function MenuEditor({ shop }: { shop: EditedDefinition }) {
  const shellKey = textAt(shop.body, '/baseMenuId')
  return shellKey ? <WithShell shop={shop} shellKey={shellKey} /> : <Editor shop={shop} shell={null} />
}

function WithShell({ shop, shellKey }: { shop: EditedDefinition; shellKey: string }) {
  return <Loaded query={useShopDefinition(shellKind, shellKey)}>{(shell) => <Editor shop={shop} shell={shell} />}</Loaded>
}

function layoutsOf(definition: EditedDefinition) {
  return listAt(definition.body, '/layoutPool').map((layout, index) => {
    const pointer = `/layoutPool/${index}${valueAt(layout, '/case') === undefined ? '' : '/value'}`
    const id = textAt(definition.body, `${pointer}/id`)
    const hasFrames = valueAt(definition.body, `${pointer}/frames`) !== undefined
    return { definition, pointer, id, hasFrames, name: definition.kind.key === shellKind ? `${id} (shell ${definition.key})` : id }
  })
}

const rowsOf = (shop: EditedDefinition) => Math.min(Math.max(1, numberIn(shop.body, 'rows', 6)), 6)

function Editor({ shop, shell }: { shop: EditedDefinition; shell: EditedDefinition | null }) {
  const [named, choose] = useParam('layout')
  const layouts = [...layoutsOf(shop), ...(shell ? layoutsOf(shell) : [])]
  const mainId = textAt(shop.body, '/mainLayoutId')
  const submenuId = textAt(shop.body, '/subMenuLayoutId')
  const layout =
    layouts.find(({ name }) => name === named) ??
    layouts.find(({ id, hasFrames }) => (mainId ? id === mainId : !hasFrames && id !== submenuId)) ??
    layouts[0]
  const isSubmenu = !!submenuId && layout?.id === submenuId

  function addMainLayout() {
    if (!isObject(shop.body)) return
    let id = 'main'
    while (layouts.some((one) => one.id === id)) id += '_new'
    shop.set('', shop.body, {
      ...shop.body,
      mainLayoutId: id,
      layoutPool: [...listAt(shop.body, '/layoutPool'), firstLayout(id, rowsOf(shop))],
    })
    choose(id)
  }
  function heightOf({ definition, pointer, id }: (typeof layouts)[number]) {
    const frames = layouts.flatMap((one) => listAt(one.definition.body, `${one.pointer}/frames`))
    const frame = frames.find((one) => textAt(one, '/layoutId') === id || textAt(one, '/id') === id)
    const height = frame ? numberIn(frame, 'height', 1) : shell && !isSubmenu ? 6 : rowsOf(shop)
    // An item that is below the last row is shown too, so that it can be moved back.
    const used = listAt(definition.body, `${pointer}/items`).flatMap(cellsOf)
    return Math.min(mostRows, Math.max(1, height, ...used.map(({ y }) => y + 1)))
  }
  return (
    <div className="shop-columns">
      <div className="stack">
        <Card title="Layout">
          <div className="stack">
            {!mainId && !shell && (
              <Notice>
                <span className="spread">
                  This shop has the default layout.
                  {shop.canEdit && (
                    <Button small onClick={addMainLayout}>
                      Give it its own
                    </Button>
                  )}
                </span>
              </Notice>
            )}
            {layout && (
              <>
                <Select
                  label="Layout to edit"
                  value={layout.name}
                  onChange={choose}
                  options={layouts.map(({ name }) => ({ value: name, label: name }))}
                  hint={layout.definition === shell ? 'A change here shows in every shop that has this shell.' : undefined}
                />
                {layout.hasFrames ? (
                  <FieldsAt key={layout.name} definition={layout.definition} pointer={layout.pointer} labels={{ frames: 'Frames' }} />
                ) : (
                  <LayoutGrid
                    key={layout.name}
                    definition={layout.definition}
                    pointer={`${layout.pointer}/items`}
                    height={heightOf(layout)}
                  />
                )}
              </>
            )}
          </div>
        </Card>
        <Card title="The whole menu">
          <FieldsAt definition={shop} pointer="" labels={menuFields} />
        </Card>
      </div>
      <Preview shopKey={shop.key} isSubmenu={isSubmenu} />
    </div>
  )
}

function Preview({ shopKey, isSubmenu }: { shopKey: string; isSubmenu: boolean }) {
  const [view, setView] = useState('')
  const [page, setPage] = useState(0)
  const [product, setProduct] = useState<string>()
  const query = useDraftQuery(DraftMenuDocument, { shop: shopKey, view: view || null, page, item: isSubmenu ? product : null })
  const draft = query.data?.draft
  const shop = useLastValid(draft?.shop)
  const products = shop?.items.nodes.map(({ key, name }) => ({ value: key, label: name.plain })) ?? []
  const [first] = products
  if (first && !products.some(({ value }) => value === product)) setProduct(first.value)
  const tabs = shop?.menu.tabs.filter((tab) => tab.shopKey === shopKey).map(({ key, name }) => ({ value: key, label: name.plain })) ?? []
  const pages = Array.from({ length: shop?.menu.pageCount ?? 1 }, (_, index) => ({ value: String(index), label: String(index + 1) }))
  return (
    <div className="shop-preview">
      <Card title="Preview">
        <div className="stack">
          <div className="row">
            {isSubmenu && <Select label="Submenu of" value={product ?? ''} onChange={setProduct} options={products} />}
            {tabs.length > 0 && <Select label="View" value={shop?.menu.view ?? ''} onChange={setView} options={tabs} />}
            {pages.length > 1 && (
              <Select label="Page" value={String(shop?.menu.page)} onChange={(text) => setPage(Number(text))} options={pages} />
            )}
          </div>
          <ErrorNotice error={query.error} retry={query.refetch} />
          {draft?.valid === false && <Notice tone="warn">The menu is drawn again when the draft has no errors.</Notice>}
          {shop && (
            <div className="game">
              <MenuBoard menu={shop.menu} symbol={shop.currency.symbol} />
            </div>
          )}
        </div>
      </Card>
    </div>
  )
}
