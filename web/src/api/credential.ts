import { Store } from './store'

const name = 'lorekeep.key'
/** The browser keeps the time of its last sign-out under this name, and each tab keeps the last one that it knows of. */
const signOutName = 'lorekeep.signedOut'

const storedKey = () => sessionStorage.getItem(name) ?? localStorage.getItem(name)

/** The key that is signed in. It lasts as long as the tab, unless it is remembered. */
export const credential = new Store(storedKey())

/** Why nobody is signed in; empty if nothing went wrong. */
export const signedOutBecause = new Store('')

export function signIn(key: string, remember: boolean) {
  sessionStorage.setItem(name, key)
  if (remember) localStorage.setItem(name, key)
  credential.set(key)
}

function clearTab() {
  // The console's drafts go too, since they may hold secrets.
  sessionStorage.clear()
  sessionStorage.setItem(signOutName, localStorage.getItem(signOutName) ?? '')
}

/** Signs out every tab of this browser. */
export function signOut() {
  localStorage.removeItem(name)
  localStorage.setItem(signOutName, String(Date.now()))
  forgetKey('')
}

/** Forgets this tab's key, because it does not work. Tabs with other keys stay signed in. */
export function forgetKey(reason: string) {
  if (localStorage.getItem(name) === credential.get()) localStorage.removeItem(name)
  signedOutBecause.set(reason)
  clearTab()
  credential.set(null)
}

/** Signs this tab out if another has signed out, even while this one was closed or showed another site. */
export function followSignOut() {
  const last = localStorage.getItem(signOutName) ?? ''
  const known = sessionStorage.getItem(signOutName) ?? last
  if (known === last) return sessionStorage.setItem(signOutName, last)
  clearTab()
  credential.set(storedKey())
}

/** Signs in with `#key=…`. A fragment never reaches a server's log, and is removed before it can be shared. */
export function takeCredentialFromAddress() {
  const key = new URLSearchParams(location.hash.slice(1)).get('key')
  if (!key) return
  history.replaceState(null, '', location.pathname + location.search)
  signIn(key, false)
}
