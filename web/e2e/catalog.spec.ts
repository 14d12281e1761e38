import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, expectAccessible, test } from './harness'

const ferry = fileURLToPath(new URL('../../examples/ferry', import.meta.url))
const packagePath = '/ruleset-ferry-1.0.0.ruleset.json'

/** Serves a catalog of one package on loopback, under a certificate of its own. */
async function serveCatalog(folder: string, description: string) {
  // A catalog's package may hold no translations.
  cpSync(ferry, folder, { recursive: true, filter: (path) => !path.endsWith('locales') })
  const [key, cert, file] = [join(folder, 'key.pem'), join(folder, 'cert.pem'), join(folder, 'ferry.json')]
  const subject = ['-subj', '/CN=catalog', '-addext', 'subjectAltName=IP:127.0.0.1']
  execFileSync('openssl', ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', key, '-out', cert, ...subject], { stdio: 'pipe' })
  execFileSync(process.env.LOREKEEP_BIN ?? 'lorekeep', ['ruleset', 'pack', folder, '--description', description, '--output', file], { stdio: 'pipe' })

  const packed = JSON.parse(readFileSync(file, 'utf8')) as { manifest: object }
  const body = readFileSync(file)
  const site = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (request, response) => {
    const artifact = { url: `https://${request.headers.host}${packagePath}`, sha256: createHash('sha256').update(body).digest('hex'), bytes: body.length }
    response.end(request.url === packagePath ? body : JSON.stringify({ schemaVersion: 1, packages: [{ manifest: packed.manifest, artifact }] }))
  })
  await once(site.listen(0, '127.0.0.1').unref(), 'listening')
  return { url: `https://127.0.0.1:${(site.address() as AddressInfo).port}/catalog.json`, cert }
}

test('a store card installs its ruleset', async ({ page, server }, { outputDir }) => {
  const description = 'One die. <img src=x onerror=alert(1)>'
  const catalog = await serveCatalog(outputDir, description)
  await server.stop()
  await server.start(['--catalog-url', catalog.url], { SSL_CERT_FILE: catalog.cert })

  await server.open(page, '/library/catalog', await server.createKey('AUTHOR'))
  await expect(page.getByText(description)).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Install' }).click()
  await page.getByRole('link', { name: 'Open', exact: true }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Last Ferry')
})
