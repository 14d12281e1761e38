import { useEffect, useState, type FormEvent } from 'react'
import { asApiError, request } from '@/api/client'
import { signedOutBecause, signIn } from '@/api/credential'
import { useStore } from '@/api/store'
import { Button, Checkbox, Notice, TextField } from '@/ui'
import logo from './logo.svg'
import { SessionDocument } from './shell.generated'

export const needsKey = 'That is a player token. The dashboard needs a key.'
const unknownKey = 'This server does not know that key. Check that you copied all of it, and that it was not revoked.'

/** Says what is wrong with a key; empty if it works. */
async function problemWith(key: string): Promise<string> {
  if (!/^[\x20-\x7e]+$/.test(key)) return unknownKey
  try {
    const { viewer } = await request(SessionDocument, {}, { key })
    return viewer.apiKey ? '' : needsKey
  } catch (failure) {
    const error = asApiError(failure)
    return error.code === 'UNAUTHENTICATED' ? unknownKey : error.message
  }
}

export function SignIn() {
  const [key, setKey] = useState('')
  const [remember, setRemember] = useState(false)
  const [pending, setPending] = useState(false)
  const problem = useStore(signedOutBecause)
  useEffect(() => {
    document.title = 'Sign in · Lorekeep'
  }, [])

  async function submit(event: FormEvent) {
    event.preventDefault()
    setPending(true)
    const found = await problemWith(key.trim())
    setPending(false)
    signedOutBecause.set(found)
    if (!found) signIn(key.trim(), remember)
  }

  return (
    <main className="gate">
      <form className="card card-body stack" onSubmit={submit}>
        <img src={logo} alt="" width={44} height={44} />
        <div>
          <h1>Sign in to Lorekeep</h1>
          <p className="muted">Your key’s role decides what you can see and change.</p>
        </div>
        {problem && <Notice tone="bad">{problem}</Notice>}
        <TextField label="Key" type="password" value={key} onChange={setKey} required autoFocus autoComplete="current-password" />
        <Checkbox label="Stay signed in on this device" checked={remember} onChange={setRemember} />
        <Button type="submit" variant="primary" busy={pending}>
          Sign in
        </Button>
        <p className="muted small">
          The first admin key is in <code>admin.key</code>, in the server’s data folder. An admin can make you a key of your own.
        </p>
      </form>
    </main>
  )
}
