import { useState } from 'react'
import { asApiError, request } from '@/api/client'
import { Button, download, toast } from '@/ui'
import { LanguagePoDocument } from './translations.generated'

/** What is translated: a revision or a ruleset of the library. Its key names the PO file. */
export interface Subject {
  id: string
  key: string
}

export function PoButton({ subject, locale }: { subject: Subject; locale: string }) {
  const [busy, setBusy] = useState(false)
  async function save() {
    setBusy(true)
    try {
      const { node } = await request(LanguagePoDocument, { id: subject.id, locale })
      const coverage = node && 'translationCoverage' in node ? node.translationCoverage : null
      if (coverage) download(`${subject.key}.${coverage.locale}.po`, coverage.po, 'text/x-gettext-translation')
      else toast('The source language has no PO file')
    } catch (error) {
      toast(`The download failed: ${asApiError(error).message}`)
    } finally {
      setBusy(false)
    }
  }
  return (
    <Button variant="primary" busy={busy} onClick={save}>
      Download PO
    </Button>
  )
}
