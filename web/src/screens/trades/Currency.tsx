import { useState } from 'react'
import { ok, useMutation, useQuery } from '@/api/hooks'
import { Link } from '@/shell/navigation'
import { useCan } from '@/shell/session'
import { useWorld, worldHref } from '@/shell/world'
import { Button, Card, Checkbox, Empty, Facts, FormDialog, Loaded, Notice, SecretDialog, TextField, Time, toast } from '@/ui'
import { CurrencyEndpointDeleteDocument, CurrencyEndpointDocument, CurrencyEndpointSetDocument } from './currency.generated'

export function Currency() {
  const admin = useCan()('ADMIN')
  const query = useQuery(CurrencyEndpointDocument, { ...useWorld(), withUrl: admin })
  const [dialog, setDialog] = useState<'set' | 'remove'>()
  const close = () => setDialog(undefined)
  const endpoint = query.data?.setting?.currencyEndpoint
  const actions = admin && (
    <>
      <Button onClick={() => setDialog('set')}>Change</Button>
      <Button onClick={() => setDialog('remove')}>Remove</Button>
    </>
  )
  return (
    <>
      <Loaded query={query}>
        {() =>
          endpoint ? (
            <Card title="Currency endpoint" actions={actions}>
              <p className="muted">
                Shops whose currency is <code>PLACEHOLDER</code> ask the game here for each balance and payment.
              </p>
              <Facts
                items={[
                  ['Host', <code>{endpoint.host}</code>],
                  ['Last set', <Time value={endpoint.updatedAt} />],
                ]}
              />
            </Card>
          ) : (
            <Empty
              title="This channel has no currency endpoint"
              action={
                admin && (
                  <Button variant="primary" onClick={() => setDialog('set')}>
                    Set an endpoint
                  </Button>
                )
              }
            >
              Only shops whose currency is <code>PLACEHOLDER</code> need one, to ask the game for money. {!admin && 'An admin can set it.'}
            </Empty>
          )
        }
      </Loaded>
      {dialog === 'set' && <SetDialog current={endpoint?.url} onClose={close} />}
      {dialog === 'remove' && <RemoveDialog onClose={close} />}
    </>
  )
}

/** Warns, on the screen of a shop that needs an endpoint, if there is none. */
export function MissingEndpoint() {
  const world = useWorld()
  const { data } = useQuery(CurrencyEndpointDocument, { ...world, withUrl: false })
  if (data?.setting?.currencyEndpoint !== null) return null
  return (
    <Notice tone="warn">
      The game holds this shop’s currency, so nobody can pay until the channel has a{' '}
      <Link href={worldHref(world, '/trades/currency')}>currency endpoint</Link>.
    </Notice>
  )
}

function SetDialog({ current, onClose }: { current?: string; onClose: () => void }) {
  const world = useWorld()
  const [url, setUrl] = useState(current ?? '')
  const [rotateSecret, setRotateSecret] = useState(false)
  const [secret, setSecret] = useState<string>()
  const { run, pending, error } = useMutation(CurrencyEndpointSetDocument)
  if (secret)
    return (
      <SecretDialog title="The endpoint’s signing secret" secret={secret} onClose={onClose}>
        The game must check every call against it.
      </SecretDialog>
    )

  async function submit() {
    const answer = await run({ input: { ...world, url, rotateSecret } })
    if (!answer || !ok(answer)) return
    if (answer.currencyEndpointSet.secret) return setSecret(answer.currencyEndpointSet.secret)
    toast('Saved')
    onClose()
  }
  return (
    <FormDialog title={`The currency endpoint of ${world.channel}`} submitLabel="Save" onSubmit={submit} {...{ pending, error, onClose }}>
      <TextField label="URL" type="url" required hint={current && 'Pending trades go on at the new URL.'} value={url} onChange={setUrl} />
      {current && (
        <Checkbox label="Make a new secret" hint="The old one stops signing at once." checked={rotateSecret} onChange={setRotateSecret} />
      )}
    </FormDialog>
  )
}

function RemoveDialog({ onClose }: { onClose: () => void }) {
  const world = useWorld()
  const { run, pending, error } = useMutation(CurrencyEndpointDeleteDocument)
  async function submit() {
    if (!ok(await run({ input: world }))) return
    toast('The endpoint was removed')
    onClose()
  }
  return (
    <FormDialog
      danger
      title={`Remove the currency endpoint of ${world.channel}?`}
      submitLabel="Remove"
      onSubmit={submit}
      {...{ pending, error, onClose }}
    >
      <p>Nobody can pay with the game’s currency until there is another, and pending trades wait for it.</p>
    </FormDialog>
  )
}
