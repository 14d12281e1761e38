import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

/** Stands in for a game's backend, on loopback. Returns its URL. */
export async function serveEndpoint(answer: (path: string, body: string) => { status: number; body?: object }): Promise<string> {
  const endpoint = createServer(async (request, response) => {
    const { status, body = {} } = answer(request.url ?? '', await text(request).catch(() => '{}'))
    response.writeHead(status, { Connection: 'close' }).end(JSON.stringify(body))
  })
  await once(endpoint.listen(0, '127.0.0.1').unref(), 'listening')
  return `http://127.0.0.1:${(endpoint.address() as AddressInfo).port}`
}
