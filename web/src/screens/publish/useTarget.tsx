import { useDebounced } from '@/api/hooks'
import { useParam } from '@/shell/navigation'
import { useSession } from '@/shell/session'
import { liveChannel } from '@/shell/world'
import { Select, TextField } from '@/ui'
import type { Folder } from './folder'

/** The setting and channel to publish. They are kept in the address, so they outlast the folder that is dropped. */
export function useTarget(folder: Folder) {
  const [typed, setTyped] = useParam('to', liveChannel)
  const [chosen, setChosen] = useParam('setting')
  const [preferred] = useParam('prefer')
  const allowed = useSession().settings
  const wanted = typed.trim() || liveChannel
  const channel = useDebounced(wanted, 400)
  const { settings } = folder
  const setting = chosen || (settings.find((key) => key === preferred) ?? settings.find((key) => allowed?.includes(key)) ?? settings[0])
  // Another setting never takes the chosen one's place by itself.
  const isMissing = settings.length > 0 && chosen !== '' && !settings.includes(chosen)

  const fields = (
    <>
      {(settings.length > 1 || isMissing) && (
        <Select
          label="Setting to compile"
          value={setting ?? ''}
          onChange={setChosen}
          options={[
            ...(isMissing ? [{ value: chosen, label: `${chosen} (not in this folder)` }] : []),
            ...settings.map((value) => ({ value, label: value })),
          ]}
        />
      )}
      <TextField label="To channel" value={typed} onChange={setTyped} placeholder={liveChannel} />
    </>
  )
  const input = {
    // The server tells the only setting from the files, and says what is wrong with a file that hides it.
    setting: settings.length > 1 ? setting : undefined,
    channel,
    pulledReleases: folder.pulledReleases.get((settings.length > 0 && setting) || 'default'),
  }
  return { input, fields, missingSetting: isMissing ? chosen : undefined, isTyping: channel !== wanted }
}
