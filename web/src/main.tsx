import './styles/tokens.css'
import './styles/base.css'
import './styles/components.css'
import './styles/shell.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { refreshAll } from './api/client'
import { takeCredentialFromAddress } from './api/credential'
import { App } from './shell/App'

takeCredentialFromAddress()
addEventListener('hashchange', takeCredentialFromAddress)
// Keys, webhooks and other channels announce nothing, so a tab catches up when it is looked at.
document.addEventListener('visibilitychange', () => document.hidden || refreshAll())

const root = document.getElementById('root')
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  )
}
