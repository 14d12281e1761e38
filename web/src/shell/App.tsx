import { useEffect } from 'react'
import { credential, forgetKey, signOut } from '@/api/credential'
import { useQuery } from '@/api/hooks'
import { useStore } from '@/api/store'
import { Button, Loaded, Toasts, Warnings } from '@/ui'
import { ConnectionBanner } from './ConnectionBanner'
import { Layout } from './Layout'
import { SessionContext } from './session'
import { SessionDocument } from './shell.generated'
import { needsKey, SignIn } from './SignIn'

export function App() {
  const key = useStore(credential)
  return (
    <>
      {key ? <SignedIn key={key} /> : <SignIn />}
      <Toasts />
      <Warnings />
    </>
  )
}

function SignedIn() {
  const session = useQuery(SessionDocument, {})
  const { data, error } = session
  const apiKey = data?.viewer.apiKey
  useEffect(() => {
    if (apiKey === null) forgetKey(needsKey)
  }, [apiKey])

  return (
    <>
      <ConnectionBanner />
      {data && apiKey ? (
        <SessionContext value={{ ...apiKey, version: data.server.version }}>
          <Layout />
        </SessionContext>
      ) : (
        <main className="gate">
          <div className="stack">
            <Loaded query={session}>{() => null}</Loaded>
            {error && <Button onClick={signOut}>Sign out</Button>}
          </div>
        </main>
      )}
    </>
  )
}
