import './styles/tokens.css'
import './styles/base.css'
import './styles/components.css'
import './styles/shell.css'
import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { followSignOut, takeCredentialFromAddress } from './api/credential'
import { queryClient } from './api/queryClient'
import { App } from './shell/App'

followSignOut()
addEventListener('storage', followSignOut)
addEventListener('pageshow', followSignOut)
takeCredentialFromAddress()
addEventListener('hashchange', takeCredentialFromAddress)

const root = document.getElementById('root')
if (root) {
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  )
}
