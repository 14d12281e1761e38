import { useState } from 'react'
import { asApiError, request } from '@/api/client'
import { Button, download, toast } from '@/ui'
import { LanguagePoDocument } from './translations.generated'

type Exported = { locale: string; po: string } | null | undefined

/** Exports a language of a revision or of a library's ruleset. */
export async function exportOfNode(id: string, locale: string): Promise<Exported> {
  const { node } = await request(LanguagePoDocument, { id, locale })
  return node && 'translationCoverage' in node ? node.translationCoverage : null
}

/** Downloads a PO file, whose name begins with `name`. */
export function PoButton({ name, load }: { name: string; load: () => Promise<Exported> }) {
  const [busy, setBusy] = useState(false)
  async function save() {
    setBusy(true)
    try {
      const exported = await load()
      if (exported) download(`${name}.${exported.locale}.po`, exported.po, 'text/x-gettext-translation')
      else toast('The source language has no PO file')
    } catch (error) {
      toast(`The download failed: ${asApiError(error).message}`)
    } finally {
      setBusy(false)
    }
  }
  return (
    <Button busy={busy} onClick={save}>
      Download PO
    </Button>
  )
}
