import { Store, useStore } from '@/api/store'
import { Button } from './controls'
import { Dialog } from './dialog'
import { Notice } from './states'

const shown = new Store<string[]>([])

/** Shows the warnings about a change that was made, if there are any, until the user has read them. */
export function showWarnings(warnings: string[] = []) {
  shown.set(warnings)
}

export function Warnings() {
  const warnings = useStore(shown)
  if (warnings.length === 0) return null
  return (
    <Dialog title="The change was made, with warnings" onClose={() => showWarnings()}>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <div className="dialog-foot">
        <Button onClick={() => showWarnings()}>Dismiss</Button>
      </div>
    </Dialog>
  )
}
