import { Store } from './store'

const name = 'lorekeep.key'

/** The key that is signed in. It lasts as long as the tab, unless it is remembered. */
export const credential = new Store(sessionStorage.getItem(name) ?? localStorage.getItem(name))

export function signIn(key: string, remember: boolean) {
  sessionStorage.setItem(name, key)
  if (remember) localStorage.setItem(name, key)
  credential.set(key)
}

/** Why nobody is signed in; empty if nothing went wrong. */
export const signedOutBecause = new Store('')

export function signOut(reason = '') {
  signedOutBecause.set(reason)
  // The console's drafts go too, since they may hold secrets.
  sessionStorage.clear()
  localStorage.removeItem(name)
  credential.set(null)
}

/** Signs in with `#key=…`. A fragment never reaches a server's log, and is removed before it can be shared. */
export function takeCredentialFromAddress() {
  const key = new URLSearchParams(location.hash.slice(1)).get('key')
  if (!key) return
  history.replaceState(null, '', location.pathname + location.search)
  signIn(key, false)
}
