import { MutationObserver, QueryObserver } from '@tanstack/react-query'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { PlayerListDocument } from '@/screens/players/players.generated'
import { ShopListDocument, ShopPauseDocument } from '@/screens/shops/shops.generated'
import { WorldsDocument } from '@/shell/shell.generated'
import { unreachable, type Operation } from './client'
import { credential, signIn } from './credential'
import { mutationFor, queryClient, queryFor, refreshAll } from './queryClient'

vi.hoisted(() => {
  const storage = { getItem: () => null, setItem() {}, removeItem() {}, clear() {} }
  vi.stubGlobal('sessionStorage', storage)
  vi.stubGlobal('localStorage', storage)
})

afterEach(() => {
  queryClient.clear()
  vi.useRealTimers()
})

/** Replaces the server with a function of the operation's name. Returns the names of the operations, as they are sent. */
function serve(answer: (name: string) => object | Promise<object> = () => ({ data: {} })): string[] {
  const sent: string[] = []
  vi.stubGlobal('fetch', async (_: string, { body }: { body: string }) => {
    const name = /(?:query|mutation) (\w+)/.exec(body)?.[1] ?? ''
    sent.push(name)
    return Response.json(await answer(name))
  })
  return sent
}

/** Keeps a query running until the test ends, as a screen does. Returns a function that gives its current result. */
function show<Data, Variables>(operation: Operation<Data, Variables>) {
  const observer = new QueryObserver(queryClient, queryFor(operation, '{}'))
  onTestFinished(observer.subscribe(() => undefined))
  return () => observer.getCurrentResult()
}

const settled = () => vi.waitFor(() => expect(queryClient.isFetching()).toBe(0))

function pauseShop() {
  return new MutationObserver(queryClient, mutationFor(ShopPauseDocument)).mutate({ input: { setting: 'a', shop: 'b', reason: 'c' } })
}

const failure = (code: string, message = 'refused') => ({ errors: [{ message, extensions: { code } }] })

test('a mutation refreshes only the queries that read what it changes', async () => {
  const sent = serve()
  show(ShopListDocument)
  show(PlayerListDocument)
  show(WorldsDocument)
  await settled()
  await pauseShop()
  await settled()
  expect(sent).toEqual(['ShopList', 'PlayerList', 'Worlds', 'ShopPause', 'ShopList'])
})

test('every query is refreshed when anything may have changed', async () => {
  const sent = serve()
  show(ShopListDocument)
  show(WorldsDocument)
  await settled()
  refreshAll()
  await vi.waitFor(() => expect(sent).toEqual(['ShopList', 'Worlds', 'ShopList', 'Worlds']))
})

test('a first answer that was on its way during a mutation is not shown', async () => {
  let paused = false
  let deliverFirst = () => {}
  serve((name) => {
    if (name === 'ShopPause') paused = true
    if (paused) return { data: { paused } }
    return new Promise((resolve) => (deliverFirst = () => resolve({ data: { paused: false } })))
  })
  const shops = show(ShopListDocument)
  await pauseShop()
  deliverFirst()
  await settled()
  expect(shops().data).toEqual({ paused: true })
})

test("a query is retried while the database is unavailable, and has the server's whole message meanwhile", async () => {
  vi.useFakeTimers()
  const message = 'the database is unavailable; try again, with the same idempotency key if the request has one'
  serve(() => failure('UNAVAILABLE', message))
  const shops = show(ShopListDocument)
  await vi.waitFor(() => expect(shops().failureReason?.message).toBe(message))
  serve(() => ({ data: { setting: null } }))
  await vi.advanceTimersByTimeAsync(1000)
  await settled()
  expect(shops()).toMatchObject({ data: { setting: null }, failureReason: null })
})

test('a server that does not answer is reported as unreachable, and the last answer stays', async () => {
  serve(() => ({ data: { setting: null } }))
  const shops = show(ShopListDocument)
  await settled()
  serve(() => Promise.reject(new TypeError('fetch failed')))
  refreshAll()
  await vi.waitFor(() => expect(shops().error?.code).toBe('UNREACHABLE'))
  expect(shops().data).toEqual({ setting: null })
  expect(unreachable.get()).toBe(true)
})

test('a mutation is never sent again by itself', async () => {
  const sent = serve(() => failure('UNAVAILABLE'))
  await expect(pauseShop()).rejects.toMatchObject({ code: 'UNAVAILABLE' })
  expect(sent).toEqual(['ShopPause'])
})

test('a revoked key is signed out, and what it loaded is forgotten', async () => {
  signIn('secret', false)
  serve()
  show(ShopListDocument)
  await settled()
  serve(() => failure('UNAUTHENTICATED'))
  await expect(pauseShop()).rejects.toMatchObject({ code: 'UNAUTHENTICATED' })
  expect(credential.get()).toBeNull()
  expect(queryClient.getQueryCache().getAll()).toEqual([])
})
