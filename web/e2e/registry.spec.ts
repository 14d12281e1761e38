import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, expectAccessible, test } from './harness'
import { button, link, rowOf, submit, tab } from './page'
import { binary } from './server'

const ferry = fileURLToPath(new URL('../../examples/ferry', import.meta.url))
const description = 'One die. <img src=x onerror=alert(1)>'

function packFerry(folder: string, version: number) {
  // A registry's package may hold no translations.
  cpSync(ferry, folder, { recursive: true, filter: (path) => !path.endsWith('locales') })
  const [source, file] = [join(folder, 'ruleset.json'), join(folder, 'packed.json')]
  writeFileSync(source, JSON.stringify({ ...(JSON.parse(readFileSync(source, 'utf8')) as object), version }))
  execFileSync(binary(), ['ruleset', 'pack', folder, '--description', description, '--output', file], { stdio: 'pipe' })
  return { path: `/ruleset-ferry-${version}.0.0.ruleset.json`, body: readFileSync(file) }
}

/** Serves a registry of two versions of one package on loopback, under a certificate of its own. */
async function serveRegistry(folder: string) {
  const files = [1, 2].map((version) => packFerry(join(folder, `v${version}`), version))
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')]
  const subject = ['-subj', '/CN=catalog', '-addext', 'subjectAltName=IP:127.0.0.1']
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', key, '-out', cert, ...subject],
    { stdio: 'pipe' },
  )

  const site = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url, headers }, response) => {
    const packages = files.map(({ path, body }) => ({
      manifest: (JSON.parse(String(body)) as { manifest: object }).manifest,
      artifact: { url: `https://${headers.host}${path}`, sha256: createHash('sha256').update(body).digest('hex'), bytes: body.length },
    }))
    response.end(files.find(({ path }) => path === url)?.body ?? JSON.stringify({ schemaVersion: 1, packages }))
  })
  await once(site.listen(0, '127.0.0.1').unref(), 'listening')
  return { url: `https://127.0.0.1:${(site.address() as AddressInfo).port}/catalog.json`, cert }
}

test('a registry card installs or updates its ruleset, and the old version can come back', async ({ page, server }, { outputDir }) => {
  const registry = await serveRegistry(outputDir)
  await server.stop()
  await server.start(['--catalog-url', registry.url], { SSL_CERT_FILE: registry.cert })

  await server.open(page, '/library/catalog', await server.createKey('AUTHOR'))
  await expect(page.getByText(description)).toBeVisible()
  await expect(button(page, 'Install')).toBeVisible()
  await expectAccessible(page)

  await server.call('mutation { rulesetInstall(input: {package: "ruleset-ferry", version: "1.0.0"}) { __typename } }')
  await page.reload()
  await expect(page.getByText('2.0.0, and 1.0.0 is installed')).toBeVisible()
  await button(page, 'Update').click()
  await expect(page.getByText('Installed', { exact: true })).toBeVisible()
  await link(page, 'Open').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Last Ferry')

  await tab(page, 'Ruleset', 'Versions').click()
  await expect(rowOf(page, 'Version 2')).toContainText('Current')
  await button(page, 'Make current').click()
  await submit(page, 'Make current')
  await expect(rowOf(page, 'Version 1')).toContainText('Current')
})
