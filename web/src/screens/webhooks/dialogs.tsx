import { useState } from 'react'
import { ok, useMutation } from '@/api/hooks'
import type { WebhookEventType, WebhookFormat } from '@/api/schema.generated'
import { useNavigate } from '@/shell/navigation'
import { useWorld } from '@/shell/world'
import { Checkbox, FormDialog, SecretDialog, Select, TextField, toast } from '@/ui'
import { eventNames } from './hook'
import {
  CreateWebhookDocument,
  DeleteWebhookDocument,
  RotateWebhookSecretDocument,
  UpdateWebhookDocument,
  type HookFragment,
} from './webhooks.generated'

const usual: WebhookEventType[] = ['TRADE_SETTLED', 'TRADE_REVERSED', 'RELEASE_CREATED']
const offered: WebhookEventType[] = [...usual, 'TRANSACTION_APPLIED', 'TRANSACTION_REVERSED']
const formats = [
  { value: 'JSON', label: 'Signed JSON' },
  { value: 'DISCORD', label: 'Discord message' },
]
const blank: HookFragment = {
  key: '',
  url: '',
  format: 'JSON',
  events: usual,
  allShops: true,
  locale: null,
  enabled: true,
  pausedUntil: null,
}

/** Edits a webhook, or makes one if none is given. */
export function HookDialog({ hook, onClose }: { hook?: HookFragment; onClose: () => void }) {
  const world = useWorld()
  const [draft, setDraft] = useState(hook ?? blank)
  const [secret, setSecret] = useState<string | null>()
  const create = useMutation(CreateWebhookDocument)
  const update = useMutation(UpdateWebhookDocument)
  const { pending, error } = hook ? update : create
  const { key, url, format, events, allShops, locale, enabled } = draft
  const change = (changes: Partial<HookFragment>) => setDraft({ ...draft, ...changes })
  if (secret) return <SecretDialog title={`The signing secret of ${key}`} secret={secret} onClose={onClose} />

  async function submit() {
    const input = { ...world, key, url, format, events, allShops, locale }
    if (!hook) return setSecret((await create.run({ input }))?.webhookCreate.secret)
    if (!ok(await update.run({ input: { ...input, enabled } }))) return
    toast('Saved')
    onClose()
  }
  return (
    <FormDialog
      title={hook ? `Edit ${key}` : 'New webhook'}
      submitLabel={hook ? 'Save' : 'Create webhook'}
      onSubmit={submit}
      {...{ pending, error, onClose }}
    >
      {!hook && (
        <TextField
          label="Key"
          value={key}
          onChange={(key) => change({ key })}
          required
          hint="What a shop’s notificationWebhookId names it by."
        />
      )}
      <TextField label="URL" type="url" value={url} onChange={(url) => change({ url })} required />
      <Select label="Format" value={format} onChange={(value) => change({ format: value as WebhookFormat })} options={formats} />
      {format === 'DISCORD' && (
        <TextField
          label="Language"
          value={locale ?? ''}
          onChange={(tag) => change({ locale: tag || null })}
          hint="Such as pt-BR. Leave it empty for the source language."
        />
      )}
      <fieldset>
        <legend>Events</legend>
        {offered.map((event) => (
          <Checkbox
            key={event}
            label={eventNames[event]}
            checked={events.includes(event)}
            onChange={(on) => change({ events: on ? [...events, event] : events.filter((other) => other !== event) })}
          />
        ))}
      </fieldset>
      <Checkbox
        label="Trades of every shop"
        hint="Otherwise, only of the shops that name it."
        checked={allShops}
        onChange={(allShops) => change({ allShops })}
      />
      {hook && (
        <Checkbox
          label="Switched on"
          hint="While it is off, new events are not kept."
          checked={enabled}
          onChange={(enabled) => change({ enabled })}
        />
      )}
    </FormDialog>
  )
}

export function RotateDialog({ hook: { key }, onClose }: { hook: HookFragment; onClose: () => void }) {
  const input = { ...useWorld(), key }
  const [secret, setSecret] = useState<string | null>()
  const { run, pending, error } = useMutation(RotateWebhookSecretDocument)
  if (secret) return <SecretDialog title={`The new secret of ${key}`} secret={secret} onClose={onClose} />
  return (
    <FormDialog
      title={`Give ${key} a new secret?`}
      submitLabel="Rotate"
      onSubmit={async () => setSecret((await run({ input }))?.webhookSecretRotate.secret)}
      {...{ pending, error, onClose }}
    >
      <p>For a day, calls are signed with both the old secret and the new.</p>
    </FormDialog>
  )
}

export function DeleteDialog({ hook: { key }, onClose }: { hook: HookFragment; onClose: () => void }) {
  const input = { ...useWorld(), key }
  const navigate = useNavigate()
  const { run, pending, error } = useMutation(DeleteWebhookDocument)
  async function submit() {
    if (!ok(await run({ input }))) return
    toast(`Deleted ${key}`)
    navigate('/')
  }
  return (
    <FormDialog danger title={`Delete ${key}?`} submitLabel="Delete" onSubmit={submit} {...{ pending, error, onClose }}>
      <p>Its log goes with it, and so does whatever it has not been sent. This cannot be undone.</p>
    </FormDialog>
  )
}
