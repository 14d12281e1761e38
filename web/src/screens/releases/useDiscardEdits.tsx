import { useState } from 'react'
import { Checkbox } from '@/ui'

/**
 * Asks whether a release may undo edits of drafts. `undone` is the server's message that lists them, if there are any.
 * Agreeing to discard those is no agreement to discard others that are published later.
 */
export function useDiscardEdits(undone: string | undefined) {
  const [agreedTo, setAgreedTo] = useState<string>()
  const discardEdits = undone !== undefined && agreedTo === undone
  const checkbox = undone !== undefined && (
    <Checkbox
      label="Discard these edits of drafts"
      checked={discardEdits}
      onChange={(agreed) => setAgreedTo(agreed ? undone : undefined)}
    />
  )
  return { discardEdits, checkbox }
}
