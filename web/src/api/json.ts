export type Json = null | boolean | number | string | Json[] | JsonObject
export type JsonObject = { [key: string]: Json }

const exact = JSON as { rawJSON?: (text: string) => object; isRawJSON?: (value: unknown) => boolean }

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !exact.isRawJSON?.(value)
}

/** Parses JSON. Where the browser allows, a whole number beyond 2^53 keeps its digits for `JSON.stringify`. */
export function parseExactly(text: string): unknown {
  const { rawJSON } = exact
  if (!rawJSON || !/[:,[]\s*-?\d{16}/.test(text)) return JSON.parse(text)
  return JSON.parse(text, (_, value: unknown, { source = '' }: { source?: string } = {}) =>
    /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? rawJSON(source) : value,
  )
}
