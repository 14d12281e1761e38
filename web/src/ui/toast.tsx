import { Store, useStore } from '@/api/store'

const message = new Store('')
let timer: number | undefined

/** Confirms, for a few seconds, that something was done. */
export function toast(text: string) {
  message.set(text)
  clearTimeout(timer)
  timer = window.setTimeout(() => message.set(''), 4000)
}

export function Toasts() {
  const text = useStore(message)
  return <div role="status">{text && <div className="toast">{text}</div>}</div>
}
