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
import { layout, storeSheets } from './sheets'

const ferry = fileURLToPath(new URL('../../examples/ferry', import.meta.url))
const description = 'One die. <img src=x onerror=alert(1)>'

function packFerry(folder: string, version: 1 | 2) {
  // A registry's package may hold no translations.
  cpSync(ferry, folder, { recursive: true, filter: (path) => !path.endsWith('locales') })
  const [source, file] = [join(folder, 'ruleset.json'), join(folder, 'packed.json')]
  writeFileSync(source, JSON.stringify({ ...(JSON.parse(readFileSync(source, 'utf8')) as object), version, sheet: layout(version) }))
  execFileSync(binary(), ['ruleset', 'pack', folder, '--description', description, '--output', file], { stdio: 'pipe' })
  const pack = JSON.stringify({ _meta: { locale: 'de' }, ruleset: { 'Last Ferry': 'Letzte Fähre' } })
  const name = `/ruleset-ferry-${version}.0.0`
  return {
    artifact: { path: `${name}.ruleset.json`, body: readFileSync(file) },
    pack: { path: `${name}.de.json`, body: Buffer.from(pack) },
  }
}

/** Serves a registry of two versions of one package on loopback, under a certificate of its own. */
async function serveRegistry(folder: string) {
  const files = ([1, 2] as const).map((version) => packFerry(join(folder, `v${version}`), version))
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')]
  const subject = ['-subj', '/CN=catalog', '-addext', 'subjectAltName=IP:127.0.0.1']
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', key, '-out', cert, ...subject],
    { stdio: 'pipe' },
  )

  const state = { spoilsPacks: false }
  const site = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url, headers }, response) => {
    const listing = ({ path, body }: { path: string; body: Buffer }) => ({
      url: `https://${headers.host}${path}`,
      sha256: createHash('sha256').update(body).digest('hex'),
      bytes: body.length,
    })
    const packages = files.map(({ artifact, pack }) => ({
      manifest: (JSON.parse(String(artifact.body)) as { manifest: object }).manifest,
      artifact: listing(artifact),
      locales: { de: { ...listing(pack), name: 'Letzte Fähre' } },
    }))
    const body = files.flatMap(({ artifact, pack }) => [artifact, pack]).find(({ path }) => path === url)?.body
    if (body && state.spoilsPacks && url?.endsWith('.de.json')) response.end(Buffer.from(body).reverse())
    else response.end(body ?? JSON.stringify({ schemaVersion: 1, packages }))
  })
  await once(site.listen(0, '127.0.0.1').unref(), 'listening')
  return { url: `https://127.0.0.1:${(site.address() as AddressInfo).port}/catalog.json`, cert, state }
}

test('a registry card installs or updates its ruleset, and the old version can come back', async ({ page, server }, { outputDir }) => {
  const registry = await serveRegistry(outputDir)
  await server.stop()
  await server.start(['--catalog-url', registry.url], { SSL_CERT_FILE: registry.cert })

  await server.open(page, '/library/catalog', await server.createKey('AUTHOR'))
  await expect(page.getByText(description)).toBeVisible()
  await expectAccessible(page)
  await page.getByLabel('Search the catalog').fill('fahre')
  await expect(page.getByText('No package matches')).toBeVisible()
  await page.getByLabel('Language of the cards').selectOption('de')
  await expect(page.getByRole('heading', { name: 'Letzte Fähre' })).toBeVisible()
  await expect(button(page, 'Install')).toBeVisible()

  await server.call('mutation { rulesetInstall(input: {package: "ruleset-ferry", version: "1.0.0"}) { __typename } }')
  await storeSheets(server, 'tidewrack', 'ferry')
  await page.reload()
  await expect(page.getByText('2.0.0, and 1.0.0 is installed')).toBeVisible()
  await button(page, 'Update').click()
  await expect(page.getByRole('dialog')).toContainText('1 sheet would grow past the size limit')
  registry.state.spoilsPacks = true
  await submit(page, 'Update')
  await expect(page.getByText('Installed', { exact: true })).toBeVisible()

  await page.setViewportSize({ width: 375, height: 800 })
  await page.reload()
  await expect(page.getByText('The pack for de failed')).toBeVisible()
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0)
  await link(page, 'Open').click()
  await tab(page, 'Ruleset', 'Versions').click()
  await expect(rowOf(page, 'Version 2')).toContainText(/de \(failed\).*Current/)
  expect(await page.getByRole('group', { name: 'Versions' }).evaluate((table) => table.scrollWidth - table.clientWidth)).toBe(0)
  registry.state.spoilsPacks = false
  await button(page, 'Fetch the packs').click()
  await expect(page.getByText('The pack for de failed')).toBeHidden()

  await expect(rowOf(page, 'Version 1')).toContainText('de (not fetched)')
  await button(page, 'Make current').click()
  await expect(page.getByRole('dialog')).toContainText('fetched from the catalog again: German (de)')
  await submit(page, 'Make current')
  await expect(rowOf(page, 'Version 1')).toContainText('deCurrent')

  await server.call('mutation { rulesetCurrentSet(input: {ruleset: "ferry", version: 2}) { __typename } }')
  await page.reload()
  await expect(page.getByText('their readers get English: German (de)')).toBeVisible()
})
