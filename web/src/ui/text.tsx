/** The words that the server starts its sentences with. Any other first word may be a key, which must keep its spelling. */
const openingWords = new Set(
  `a all an cannot channel give list name neither no nothing only player revision setting shop some that the there this version`.split(' '),
)

/** A message of the server, with a capital letter if it starts with an ordinary word. */
export function Message({ text }: { text: string | undefined }) {
  return (
    <span className={openingWords.has(text?.split(' ', 1)[0] ?? '') ? 'sentence' : 'message'} dir="auto">
      {text}
    </span>
  )
}

const rightToLeftLetter = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u

/** A text in the direction of its language. One that has no right-to-left letter is not translated yet, and runs left to right. */
export function Translated({ text, direction }: { text: string | null | undefined; direction: string | undefined }) {
  if (!text) return null
  return <bdi dir={direction === 'RTL' && rightToLeftLetter.test(text) ? 'rtl' : 'auto'}>{text}</bdi>
}
