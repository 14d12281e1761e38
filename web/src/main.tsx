import './styles/tokens.css'
import './styles/base.css'
import './styles/components.css'
import './styles/shell.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { takeCredentialFromAddress } from './api/credential'
import { App } from './shell/App'

takeCredentialFromAddress()
addEventListener('hashchange', takeCredentialFromAddress)

const root = document.getElementById('root')
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  )
}
