const accents = /[\u0300-\u036f]/g
const katakana = /[ァ-ヶ]/g
const asHiragana = (letter: string) => String.fromCharCode(letter.charCodeAt(0) - 'ァ'.charCodeAt(0) + 'ぁ'.charCodeAt(0))
const fold = (text: string) =>
  text
    .normalize('NFKD')
    .replace(accents, '')
    .replace(katakana, asHiragana)
    .replace(/\p{Dash}/gu, ' ')
    .toLowerCase()

/** Whether a text has each word of a search, in any order, ignoring case and accents. For lists that are searched in the browser. */
export function hasWords(text: string, search: string): boolean {
  const folded = fold(text)
  return fold(search)
    .split(/\s+/)
    .every((word) => folded.includes(word))
}
