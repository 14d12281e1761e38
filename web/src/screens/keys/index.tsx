import { useState } from 'react'
import { ok, useMutation, useQuery } from '@/api/hooks'
import type { Role } from '@/api/schema.generated'
import { useSession } from '@/shell/session'
import { useWorlds } from '@/shell/worlds'
import {
  Badge,
  Button,
  Card,
  Empty,
  FormDialog,
  Loaded,
  Page,
  Pager,
  SecretDialog,
  Select,
  Table,
  TextField,
  Time,
  toast,
  usePaging,
  words,
} from '@/ui'
import {
  CreateKeyDocument,
  KeysDocument,
  RevokeKeyDocument,
  RotateTokenSecretDocument,
  type ListedKeyFragment as Key,
} from './keys.generated'
import { LimitField, listOf, noLimit } from './LimitField'

const roles: Record<Role, string> = {
  READER: 'Only reads content, on every channel.',
  TRANSLATOR: 'Changes translations in drafts. Releases nothing.',
  EDITOR: 'Changes content in drafts, and compares a folder with a channel. Releases nothing.',
  AUTHOR: 'Validates, publishes, releases and imports, and publishes drafts.',
  OPERATOR: 'Runs the shops, grants, and reads any history.',
  BACKEND: 'Acts as any player, sets facts, grants, and mints player tokens.',
  ADMIN: 'Does everything, including keys and webhooks.',
}

export default function Keys() {
  const session = useSession()
  const paging = usePaging()
  const limited = session.settings ? 'settings' : session.channels && 'channels'
  const query = useQuery(KeysDocument, limited ? null : { after: paging.after })
  const [creating, setCreating] = useState(false)
  const [rotating, setRotating] = useState(false)
  const [revoking, setRevoking] = useState<Key>()
  if (limited) {
    return (
      <Page title="Keys">
        <Empty title={`Your key is limited to some ${limited}`}>Keys are managed with an admin key that has no such limit.</Empty>
      </Page>
    )
  }
  return (
    <Page
      title="Keys"
      description="Give each person and service a key of its own, with the smallest role that will do."
      actions={
        <Button variant="primary" onClick={() => setCreating(true)}>
          New key
        </Button>
      }
    >
      <Loaded query={query}>
        {({ apiKeys }) => (
          <Card flush>
            <Table
              label="Keys"
              rows={apiKeys.nodes}
              rowKey={({ prefix }) => prefix}
              columns={[
                {
                  header: 'Name',
                  cell: ({ name, prefix }) => (
                    <>
                      <bdi>{name}</bdi> {prefix === session.prefix && <Badge tone="accent">You</Badge>}
                      <div className="muted mono">{prefix}</div>
                    </>
                  ),
                },
                { header: 'Role', cell: ({ role }) => <Badge>{words(role)}</Badge> },
                { header: 'Limits', wide: true, cell: (key) => <Limits apiKey={key} /> },
                { header: 'Created', wide: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
                {
                  header: '',
                  cell: (key) =>
                    key.revokedAt ? (
                      <Badge tone="bad">Revoked</Badge>
                    ) : (
                      <Button small onClick={() => setRevoking(key)}>
                        Revoke
                      </Button>
                    ),
                },
              ]}
            />
            <Pager paging={paging} connection={apiKeys} />
          </Card>
        )}
      </Loaded>
      <Card title="Player tokens" actions={<Button onClick={() => setRotating(true)}>Rotate the secret</Button>}>
        <p className="muted">One secret signs every token that this server mints for a player. Replace it if tokens have leaked.</p>
      </Card>
      {rotating && <RotateDialog onClose={() => setRotating(false)} />}
      {creating && <CreateDialog onClose={() => setCreating(false)} />}
      {revoking && <RevokeDialog apiKey={revoking} own={revoking.prefix === session.prefix} onClose={() => setRevoking(undefined)} />}
    </Page>
  )
}

function Limits({ apiKey: { settings, channels, locales } }: { apiKey: Key }) {
  const limits = Object.entries({ Settings: settings, Channels: channels, Languages: locales }).filter(([, list]) => list)
  if (limits.length === 0) return <span className="muted">None</span>
  return limits.map(([label, list]) => (
    <div key={label}>
      <span className="muted">{label}:</span> {list?.join(', ')}
    </div>
  ))
}

function CreateDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState('')
  const [role, setRole] = useState<Role>('READER')
  const [settings, setSettings] = useState(noLimit)
  const [channels, setChannels] = useState(noLimit)
  const [locales, setLocales] = useState(noLimit)
  const worlds = useWorlds().data ?? []
  const settingLabels = new Map(worlds.map(({ key, displayName }) => [key, displayName === key ? key : `${displayName} (${key})`]))
  const [created, setCreated] = useState<{ secret?: string | null; warnings: string[] }>()
  const { run, pending, error } = useMutation(CreateKeyDocument)
  if (created?.secret) {
    return (
      <SecretDialog title={`The key for ${name}`} secret={created.secret} onClose={onClose}>
        {created.warnings.map((warning) => (
          <div key={warning}>Warning: {warning}</div>
        ))}
      </SecretDialog>
    )
  }

  async function submit() {
    const limits = {
      settings: listOf(settings),
      channels: role === 'READER' ? null : listOf(channels),
      locales: role === 'TRANSLATOR' ? listOf(locales) : null,
    }
    const answer = await run({ input: { name, role, ...limits } })
    setCreated(answer?.apiKeyCreate)
  }
  return (
    <FormDialog title="New key" submitLabel="Create key" onSubmit={submit} {...{ pending, error, onClose }}>
      <TextField
        label="Name"
        value={name}
        onChange={setName}
        required
        maxLength={80}
        hint="Who or what it is for. The audit log shows it."
      />
      <Select
        label="Role"
        value={role}
        onChange={(value) => setRole(value as Role)}
        hint={roles[role]}
        options={Object.keys(roles).map((value) => ({ value, label: words(value) }))}
      />
      <LimitField
        what="settings"
        hint="Otherwise the key works in every setting, including later ones."
        options={[...settingLabels].map(([value, label]) => ({ value, label }))}
        typedHint="The keys of settings that are not published yet, with commas between."
        limit={settings}
        onChange={setSettings}
      />
      {role !== 'READER' && (
        <LimitField
          what="channels"
          hint="The key changes only these, and still reads every channel."
          options={[...new Set(worlds.map(({ channel }) => channel))].map((value) => ({ value, label: value }))}
          typedHint="Channels that have no release yet, with commas between."
          limit={channels}
          onChange={setChannels}
        />
      )}
      {role === 'TRANSLATOR' && (
        <LimitField
          what="languages"
          hint="The key translates only into these."
          options={[]}
          typedHint="Such as de, pt-BR."
          limit={locales}
          onChange={setLocales}
        />
      )}
    </FormDialog>
  )
}

function RevokeDialog({ apiKey: { name, prefix }, own, onClose }: { apiKey: Key; own: boolean; onClose: () => void }) {
  const { run, pending, error } = useMutation(RevokeKeyDocument)
  async function submit() {
    if (!ok(await run({ prefix }))) return
    toast(`Revoked ${name}`)
    onClose()
  }
  return (
    <FormDialog danger title={`Revoke ${name}?`} submitLabel="Revoke" onSubmit={submit} {...{ pending, error, onClose }}>
      <p>
        The key stops working at once, and so do the player tokens that it minted. This cannot be undone.{' '}
        {own && <strong>You are signed in with it.</strong>}
      </p>
    </FormDialog>
  )
}

function RotateDialog({ onClose }: { onClose: () => void }) {
  const { run, pending, error } = useMutation(RotateTokenSecretDocument)
  async function submit() {
    if (!ok(await run({}))) return
    toast('Every earlier player token has ended')
    onClose()
  }
  return (
    <FormDialog danger title="End every player token?" submitLabel="Rotate" onSubmit={submit} {...{ pending, error, onClose }}>
      <p>Tokens minted so far stop working in every setting, and each game client must ask its backend for a new one.</p>
    </FormDialog>
  )
}
