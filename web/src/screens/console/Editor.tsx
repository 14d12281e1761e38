import { autocompletion, closeBrackets, closeBracketsKeymap, insertBracket } from '@codemirror/autocomplete'
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language'
import { EditorView, keymap, lineNumbers } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { graphql, updateSchema } from 'cm6-graphql'
import type { GraphQLSchema } from 'graphql'
import { useEffect, useImperativeHandle, useRef, type Ref } from 'react'

const theme = EditorView.theme({
  '&': { height: '100%', fontSize: '13px' },
  '&.cm-focused': { outline: '2px solid var(--accent)', outlineOffset: '-2px' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.6' },
  '.cm-content': { padding: '10px 0', caretColor: 'var(--text)' },
  '.cm-gutters': { border: 'none', paddingLeft: '6px', background: 'transparent', color: 'var(--muted)' },
  // The usual underline is a data: image, which the security policy refuses.
  '.cm-lintRange.cm-lintRange': { backgroundImage: 'none', textDecoration: 'underline wavy var(--bad)' },
  '.cm-tooltip': { border: '1px solid var(--border-strong)', borderRadius: '6px', background: 'var(--surface)' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent)', color: 'var(--on-accent)' },
})

const colors = HighlightStyle.define([
  { tag: [tags.keyword, tags.definitionKeyword, tags.modifier], color: 'var(--bad)' },
  { tag: tags.propertyName, color: 'var(--accent)' },
  { tag: [tags.string, tags.number, tags.bool, tags.null], color: 'var(--good)' },
  { tag: [tags.attributeName, tags.variableName], color: 'var(--warn)' },
  { tag: [tags.comment, tags.punctuation], color: 'var(--muted)' },
])

// Typing over a selection makes Chromium copy its colours into an inline style, which the security policy refuses.
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view
    if (inputType !== 'insertText' || !data || state.selection.main.empty) return false
    view.dispatch(insertBracket(state, data) ?? state.update(state.replaceSelection(data), { userEvent: 'input.type' }))
    return true
  },
})

export interface EditorHandle {
  read: () => { text: string; cursor: number }
  replace: (text: string) => void
}

interface Props {
  /** The editor owns its text from then on: feeding a rendered value back would undo fast typing. */
  initial: string
  ref: Ref<EditorHandle>
  schema: GraphQLSchema | undefined
  onChange: (value: string) => void
  onRun: () => void
}

export function Editor(props: Props) {
  const host = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>(undefined)
  const latest = useRef(props)
  useEffect(() => {
    latest.current = props
  })

  useEffect(() => {
    // In a shadow root CodeMirror adopts its style sheet, instead of adding the <style> that the security policy forbids.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' })
    const editor = (view.current = new EditorView({
      root,
      parent: root,
      doc: latest.current.initial,
      extensions: [
        keymap.of([
          { key: 'Mod-Enter', run: () => (latest.current.onRun(), true) },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        [lineNumbers(), history(), indentOnInput(), bracketMatching(), closeBrackets(), autocompletion({ icons: false })],
        [theme, typeOverSelection, syntaxHighlighting(colors), EditorView.lineWrapping, graphql(latest.current.schema)],
        EditorView.contentAttributes.of({ 'aria-label': 'Query', tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && latest.current.onChange(state.doc.toString())),
      ],
    }))
    return () => editor.destroy()
  }, [])

  const { schema } = props
  useEffect(() => {
    if (view.current) updateSchema(view.current, schema)
  }, [schema])
  useImperativeHandle(props.ref, () => ({
    read: () => ({ text: view.current?.state.doc.toString() ?? '', cursor: view.current?.state.selection.main.head ?? 0 }),
    replace: (insert) => view.current?.dispatch({ changes: { from: 0, to: view.current.state.doc.length, insert } }),
  }))

  return <div ref={host} className="console-editor" />
}
