import { useSearch } from 'wouter/use-browser-location'
import { useParam } from '@/shell/navigation'

/** The parameters of the address that all tabs of a ruleset share. */
const sharedParams = ['version', 'layers', 'locale', 'only']

/** The query string that carries the version, layers and language to another tab. It is empty or starts with `?`. */
export function useChoiceQuery(): string {
  const shared = [...new URLSearchParams(useSearch())].filter(([name]) => sharedParams.includes(name))
  return shared.length > 0 ? `?${new URLSearchParams(shared).toString()}` : ''
}

export function useChosenLayers(): [string[], (layers: string[]) => void] {
  const [keys, setKeys] = useParam('layers')
  return [keys.split(',').filter(Boolean), (layers) => setKeys(layers.join(','))]
}
