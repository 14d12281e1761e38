import { spawn, type ChildProcess } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Page } from '@playwright/test'

export function binary(): string {
  const path = process.env.LOREKEEP_BIN
  if (!path) throw new Error('set LOREKEEP_BIN to a lorekeep binary')
  return path
}

/** The real binary, with a folder of its own. It serves the example game, unless `demo` is false. */
export class Server {
  readonly adminKey = randomBytes(24).toString('hex')
  url = ''
  /** What it printed when it started. */
  greeting = ''
  private readonly dataDir = mkdtempSync(join(tmpdir(), 'lorekeep-'))
  private child?: ChildProcess

  constructor(private readonly options = { demo: true }) {}

  /** Starts it, at the same address if it has run before. */
  async start(moreFlags: string[] = [], env: Record<string, string> = {}) {
    const listen = this.url ? new URL(this.url).host : '127.0.0.1:0'
    const flags = ['--listen', listen, '--data-dir', this.dataDir, '--admin-key', this.adminKey, '--allow-private-addresses']
    if (this.options.demo) flags.push('--demo')
    const child = (this.child = spawn(binary(), ['serve', ...flags, ...moreFlags], { env }))
    let log = ''
    this.greeting = ''
    child.stderr.on('data', (chunk) => (log += chunk))
    this.url = await new Promise((resolve, reject) => {
      child.on('error', reject).on('exit', () => reject(new Error(`the server stopped:\n${log}`)))
      child.stdout.on('data', (chunk) => {
        const url = /listening on (\S+)\n/.exec((this.greeting += chunk))?.[1]
        if (url) resolve(url)
      })
    })
  }

  async stop() {
    const child = this.child
    if (child?.exitCode === null && child.signalCode === null && child.kill('SIGKILL')) await once(child, 'exit')
  }

  async remove() {
    await this.stop()
    rmSync(this.dataDir, { recursive: true, force: true })
  }

  /** Runs an operation, as the admin by default. */
  async call<Data = unknown>(query: string, variables: object = {}, key = this.adminKey): Promise<Data> {
    const response = await fetch(`${this.url}/graphql`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', Authorization: `Bearer ${key}` },
      body: JSON.stringify({ query, variables }),
    })
    const { data, errors } = (await response.json()) as { data: Data; errors?: { message: string }[] }
    if (errors) throw new Error(errors[0]?.message)
    return data
  }

  async createKey(role: string, more: object = {}): Promise<string> {
    const { apiKeyCreate } = await this.call<{ apiKeyCreate: { secret: string } }>(
      'mutation ($input: ApiKeyCreateInput!) { apiKeyCreate(input: $input) { secret } }',
      { input: { name: 'Test', role, ...more } },
    )
    return apiKeyCreate.secret
  }

  /** Opens an address, signed in. */
  async open(page: Page, path: string, key = this.adminKey) {
    await page.goto(`${this.url}${path}#key=${key}`)
  }
}
