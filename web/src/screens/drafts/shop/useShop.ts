import { useQuery } from '@tanstack/react-query'
import { useEffect, useMemo, useRef, useState } from 'react'
import { ApiError, authorizedFetch } from '@/api/client'
import type { Query } from '@/api/hooks'
import type { Json, JsonObject } from '@/api/json'
import { useDefinition, type EditedDefinition } from '../form/useDefinition'
import { valueAt } from '../values'

export const shopKind = 'shop-definitions'
export const shellKind = 'menus'

const reference = (kind: string) => (path: string) => ({ path, kinds: [kind], by: null })
const references = [
  ...['**.item', 'fillerItem', 'lockedItem'].map(reference('items')),
  reference('item-pools')('itemPools[]'),
  reference('economy-loot-tables')('**.roll'),
  reference(shellKind)('baseMenuId'),
]

async function fetchSchema(): Promise<JsonObject> {
  const response = await authorizedFetch(`/schemas/${shopKind}.schema.json`)
  if (!response.ok) throw new ApiError('UNAVAILABLE', `The description of a shop’s fields could not be loaded (status ${response.status}).`)
  return (await response.json()) as JsonObject
}

/** A shop or a menu shell in the draft. Its schema is the server's own, which also has the fields that no definition uses yet. */
export function useShopDefinition(kind: typeof shopKind | typeof shellKind, key: string): Query<EditedDefinition | null> {
  const query = useDefinition(kind, key)
  const { data: schema, failureReason: error, refetch } = useQuery({ queryKey: ['shop schema'], queryFn: fetchSchema, staleTime: Infinity })
  const inferred = query.data?.kind
  const described = useMemo(
    () =>
      schema && inferred?.describedBy({ $defs: schema.$defs ?? {}, $ref: `#/$defs/${kind === shopKind ? 'shop' : 'menu'}` }, references),
    [schema, inferred, kind],
  )
  if (error) return { ...query, data: undefined, error, refetch: () => void refetch() }
  return { ...query, data: query.data && described && { ...query.data, kind: described } }
}

/** The text at a pointer, or '' if something else is there. */
export function textAt(value: Json | undefined, pointer: string): string {
  const found = valueAt(value, pointer)
  return typeof found === 'string' ? found : ''
}

/** The items of the array at a pointer, or none if something else is there. */
export function listAt(value: Json | undefined, pointer: string): Json[] {
  const found = valueAt(value, pointer)
  return Array.isArray(found) ? found : []
}

/** Adds an item to the end of an array. */
export function append(definition: EditedDefinition, pointer: string, item: Json) {
  const list = valueAt(definition.body, pointer)
  if (Array.isArray(list)) definition.set(`${pointer}/${list.length}`, undefined, item)
  else definition.set(pointer, list, [item])
}

/** A ref that always holds the value of the latest render. */
export function useLatest<Value>(value: Value) {
  const latest = useRef(value)
  useEffect(() => {
    latest.current = value
  })
  return latest
}

/** An invalid draft has no shops. This keeps the last one that was loaded, so that a preview stays on screen. */
export function useLastValid<Shop>(shop: Shop | null | undefined): Shop | undefined {
  const [last, setLast] = useState<Shop>()
  if (shop && shop !== last) setLast(shop)
  return shop ?? last
}
