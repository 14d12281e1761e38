import { Store } from '@/api/store'

const name = 'lorekeep.theme'
const system = matchMedia('(prefers-color-scheme: dark)')
const systemTheme = () => (system.matches ? 'dark' : 'light')
const current = () => localStorage.getItem(name) ?? systemTheme()

export const theme = new Store(current())

function apply() {
  document.documentElement.dataset.theme = current()
  theme.set(current())
}

/** Switches the theme. Switching back to the system's follows the system again. */
export function toggleTheme() {
  const next = current() === 'dark' ? 'light' : 'dark'
  if (next === systemTheme()) localStorage.removeItem(name)
  else localStorage.setItem(name, next)
  apply()
}

system.addEventListener('change', apply)
apply()
