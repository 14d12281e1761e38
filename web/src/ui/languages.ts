const names = new Intl.DisplayNames('en', { type: 'language' })

/** A language's name with its tag, such as "Arabic (ar)". */
export function languageName(tag: string): string {
  try {
    const name = names.of(tag)
    return name && name !== tag ? `${name} (${tag})` : tag
  } catch {
    // The server accepts some tags that browsers do not.
    return tag
  }
}

export function languageOptions({ sourceLocale, locales }: { sourceLocale: string; locales: string[] }) {
  return [...new Set([sourceLocale, ...locales])].map((value) => ({ value, label: languageName(value) }))
}
