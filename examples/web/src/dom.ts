type Child = Node | string

/** Makes an element. Strings become text, so nothing that an author or a player wrote is read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElement {
  const made = Object.assign(document.createElement(tag), properties)
  made.append(...children)
  return made
}

export const languageField = document.getElementById('language') as HTMLSelectElement

/** The chosen language. Until there is one, the server goes by the browser's. */
export const locale = () => languageField.value || null

/** Text from the server, which may run from right to left. */
export const text = (value: string | number) => element('bdi', {}, String(value))

export const row = (...cells: (Node | string | number)[]) =>
  element('li', {}, ...cells.map((cell) => (cell instanceof Node ? cell : text(cell))))

export const list = (title: string, rows: Node[]) =>
  element('div', {}, element('h3', {}, text(title)), element('ul', { ariaLabel: title }, ...rows))

export function say(message: string) {
  document.getElementById('message')?.replaceChildren(...(message ? [text(message)] : []))
}

export const report = (error: unknown) => say(error instanceof Error ? error.message : String(error))

/** A button that shows what its action returns, or why it failed. `id` lets it keep the focus when it is drawn again. */
export function button(id: string, label: string, action: () => Promise<string>) {
  return element('button', { id, onclick: () => action().then(say, report) }, label)
}

/**
 * Returns a function that fills a section with what `draw` gives. Calls that come while it is drawing
 * lead to one more drawing afterwards, so that an old answer never replaces a newer one.
 */
export function section(id: string, draw: () => Promise<Child[]>): () => Promise<void> {
  let last = Promise.resolve()
  let waiting = false
  async function redraw() {
    waiting = false
    const children = await draw()
    const focused = document.activeElement?.id
    document.getElementById(id)?.replaceChildren(...children)
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true })
  }
  return () => {
    if (!waiting) last = last.then(redraw).catch(report)
    waiting = true
    return last
  }
}
