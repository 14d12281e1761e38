const isDigit = (codePoint: number) => /\p{Nd}/u.test(String.fromCodePoint(codePoint))

/** Unicode keeps digits in runs of ten that start with zero, and some runs follow each other. */
function asciiDigit(digit: string): string {
  const codePoint = digit.codePointAt(0) ?? 0
  let first = codePoint
  while (isDigit(first - 1)) first--
  return String((codePoint - first) % 10)
}

/** Reads a typed quantity as the server does: a whole number from 1, in the digits of any script. Anything else is null. */
export function parseQuantity(typed: string): number | null {
  const digits = typed.trim().replace(/\p{Nd}/gu, asciiDigit)
  const quantity = /^\+?\d+$/.test(digits) ? Number(digits) : 0
  return quantity >= 1 && quantity < 2 ** 31 ? quantity : null
}
