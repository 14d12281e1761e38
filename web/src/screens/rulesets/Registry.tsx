import { useState } from 'react'
import { request } from '@/api/client'
import { ok, useDebounced, useMutation, useQuery } from '@/api/hooks'
import { Link, useParam } from '@/shell/navigation'
import { useCanChangeLibrary } from '@/shell/session'
import {
  Badge,
  Button,
  Card,
  Empty,
  ErrorNotice,
  Facts,
  formatCount,
  FormDialog,
  languageOptions,
  Loaded,
  Notice,
  Pager,
  plural,
  SearchField,
  Select,
  toast,
  Translated,
  usePaging,
} from '@/ui'
import { SheetDryRun, useSheetDryRun } from './migration/DryRun'
import { MissingPacks } from './Packs'
import { Problems } from './Problems'
import {
  RegistryDryRunDocument,
  RegistryInstallDocument,
  RegistryIndexDocument,
  type RegistryInstallMutation,
  type RegistryCardFragment,
} from './rulesets.generated'

/** The language of a card that has no translation. */
const sourceLocale = 'en'

export function Registry() {
  const [locale, setLocale] = useParam('locale', navigator.language)
  const [typed, setTyped] = useParam('search')
  const search = useDebounced(typed)
  const paging = usePaging()
  const query = useQuery(RegistryIndexDocument, { search: search || null, locale, after: paging.after })
  return (
    <Loaded query={query}>
      {({ catalogIndex: index }) =>
        index ? (
          <>
            <div className="toolbar">
              <SearchField label="Search the catalog" value={typed} onChange={setTyped} />
              <Select
                label="Language of the cards"
                hideLabel
                value={locale}
                onChange={setLocale}
                options={languageOptions({ sourceLocale, locales: [navigator.language, ...index.locales, locale] })}
              />
            </div>
            {index.packages.nodes.length === 0 && <Empty title="No package matches">Try fewer words.</Empty>}
            <div className="ruleset-cards">
              {index.packages.nodes.map((card) => (
                <RegistryCard key={card.key} card={card} />
              ))}
            </div>
            <Pager paging={paging} connection={index.packages} />
            {index.dropped.totalCount > 0 && (
              <Notice tone="warn">
                The catalog has {plural(index.dropped.totalCount, 'invalid entry', 'invalid entries')}, which only its keeper can mend.
                {index.dropped.nodes.map(({ key, problems }, at) => (
                  <div key={at} className="small">{`${key}: ${problems.join('; ')}`}</div>
                ))}
              </Notice>
            )}
          </>
        ) : (
          <Empty title="This server has no catalog">
            Start it with <code>--catalog-url</code> to browse rulesets and install them here.
          </Empty>
        )
      }
    </Loaded>
  )
}

// The card leaves out the package's icon: it is on someone else's server, and the dashboard loads nothing from elsewhere.
function RegistryCard({ card }: { card: RegistryCardFragment }) {
  const editable = useCanChangeLibrary()
  const install = useMutation(RegistryInstallDocument)
  const [outcome, setOutcome] = useState<RegistryInstallMutation['rulesetInstall']>()
  const [updating, setUpdating] = useState(false)
  async function submit() {
    const answer = await install.run({ input: { package: card.key, version: card.version } })
    setOutcome(answer?.rulesetInstall)
    setUpdating(false)
    if (ok(answer)) toast(`Installed ${card.name} ${card.version}`)
  }
  return (
    <Card
      title={<bdi lang={card.language.locale}>{card.name}</bdi>}
      actions={card.installed && <Badge tone={card.isUpdate ? 'warn' : 'good'}>{card.isUpdate ? 'Update available' : 'Installed'}</Badge>}
    >
      <p lang={card.language.locale} dir={card.language.direction.toLowerCase()}>
        <Translated text={card.description} direction={card.language.direction} />
      </p>
      <Facts
        items={[
          [
            'Version',
            card.isUpdate && card.installed?.package ? `${card.version}, and ${card.installed.package.version} is installed` : card.version,
          ],
          ['Category', card.category ?? '—'],
          ['Language packs', card.locales.join(', ') || 'None'],
          ['Size', `${formatCount(Math.ceil(card.bytes / 1000))} kB`],
        ]}
      />
      <div className="row card-actions">
        {editable && (!card.installed || card.isUpdate) && (
          <Button variant="primary" busy={install.pending} onClick={() => (card.isUpdate ? setUpdating(true) : submit())}>
            {card.isUpdate ? 'Update' : 'Install'}
          </Button>
        )}
        {card.installed && (
          <Link className="button" href={`/rulesets/${encodeURIComponent(card.installed.key)}`}>
            Open
          </Link>
        )}
        {card.documentationUrl && (
          <a href={card.documentationUrl} target="_blank" rel="noreferrer">
            Documentation
          </a>
        )}
      </div>
      <ErrorNotice error={install.error} />
      <Problems problems={outcome?.diagnostics} />
      {card.installed && <MissingPacks version={card.installed} />}
      {updating && (
        <UpdateDialog key={card.version} card={card} pending={install.pending} onSubmit={submit} onClose={() => setUpdating(false)} />
      )}
    </Card>
  )
}

interface UpdateProps {
  card: RegistryCardFragment
  pending: boolean
  onSubmit: () => unknown
  onClose: () => void
}

function UpdateDialog({ card: { key, name, version }, ...dialog }: UpdateProps) {
  const dryRun = useSheetDryRun([key, version], async (signal) => {
    const { catalogIndex } = await request(RegistryDryRunDocument, { package: key, version }, { signal })
    return { reports: [catalogIndex?.sheetDryRun.dryRun], problems: catalogIndex?.sheetDryRun.diagnostics }
  })
  return (
    <FormDialog wide title={`Update ${name} to ${version}`} submitLabel="Update" disabled={dryRun.isFetching} {...dialog}>
      <p>The new version becomes current at once, for readers and for the players’ sheets outside runs.</p>
      <SheetDryRun query={dryRun} />
    </FormDialog>
  )
}
