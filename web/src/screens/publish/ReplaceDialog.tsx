import { formatCount, FormDialog, plural } from '@/ui'
import type { CompilationFragment } from './publish.generated'

function countsOf({ previous, diff }: CompilationFragment) {
  return {
    before: previous?.revision.bundle.artifacts.reduce((sum, { definitionCount }) => sum + definitionCount, 0) ?? 0,
    removed: diff?.removedCount ?? 0,
    changed: diff?.changedCount ?? 0,
  }
}

/** Whether a publication removes or changes more than half of the channel's definitions, as one of the wrong folder would. */
export function replacesMost(compilation: CompilationFragment): boolean {
  const { before, removed, changed } = countsOf(compilation)
  return removed + changed > before / 2
}

interface Props {
  compilation: CompilationFragment
  channel: string
  onSubmit: () => unknown
  onClose: () => void
}

export function ReplaceDialog({ compilation, channel, ...dialog }: Props) {
  const { before, removed, changed } = countsOf(compilation)
  return (
    <FormDialog danger title={`Replace most of ${compilation.settingKey} on ${channel}?`} submitLabel="Replace" {...dialog}>
      <p>
        The channel has {plural(before, 'definition')}. This removes {formatCount(removed)} and changes {formatCount(changed)}. Check that
        you chose the right folder, setting and channel.
      </p>
    </FormDialog>
  )
}
