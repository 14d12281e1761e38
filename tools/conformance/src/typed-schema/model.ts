// The manual's account of how content is read, written a second time in the
// plainest way, for the reference executor to run.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";

import { getNamedType, isEnumType, isLeafType, type GraphQLObjectType } from "graphql";

import { french, kinds, links, type Address, type Json, type JsonObject, type Kind } from "./game.js";

export type Locale = "en" | "fr";

/** An object of the content as one reader sees it. A definition also has a kind and a key. */
export interface Item {
  body: JsonObject;
  locale: Locale;
  definition?: { kind: Kind; key: string };
}

export type Value = Item | Json | Value[];

const textKeys = ["name", "label", "desc"];

/** Maps each displayed text. */
function mapTexts(value: Json | undefined, change: (text: string) => string, isText = false): Json {
  if (typeof value === "string") return isText ? change(value) : value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, isText));
  if (typeof value !== "object" || value === null) return value ?? null;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mapTexts(inner, change, textKeys.includes(key))]));
}

export function displayedTexts(item: Item): string[] {
  const texts: string[] = [];
  mapTexts(item.body, (text) => (texts.push(text), text));
  return texts;
}

export function definition([kindName, key]: Address, locale: Locale): Item | null {
  const kind = kinds.find((k) => k.name === kindName);
  const body = kind?.definitions[key];
  if (kind === undefined || body === undefined) return null;
  const shown = mapTexts(body, (text) => (locale === "fr" ? (french[text] ?? text) : text));
  return { body: shown as JsonObject, locale, definition: { kind, key } };
}

export function definitions(kind: Kind, locale: Locale): Item[] {
  return Object.keys(kind.definitions).flatMap((key) => definition([kind.name, key], locale) ?? []);
}

function graphqlName(key: string, reserved: string[]): string {
  if (reserved.includes(key) || /^_[a-z]+$/i.test(key)) return `${key}_`;
  if (/^[a-z]\w*$/i.test(key)) return key;
  if (/^[a-z]+(-[a-z]+)+$/i.test(key)) return `${key.replaceAll("-", "_")}_`;
  const latin = key.match(/[a-z0-9]+/gi)?.join("_") ?? "key";
  return `${latin}_${createHash("sha256").update(key).digest("hex").slice(0, 8)}`;
}

/** Reads a field that comes from the content. Every field of null is null. */
export function read(type: GraphQLObjectType, item: Item | null, fieldName: string): Value {
  if (item === null) return null;
  if (fieldName === "_key") return item.definition?.key ?? null;
  const link = links[`${type.name}.${fieldName}`];
  if (link) return follow(link(item.body), item.locale);

  const field = type.getFields()[fieldName];
  assert(field, `${type.name} has no field ${fieldName}`);
  const key = Object.keys(item.body).find((k) => graphqlName(k, ["id"]) === fieldName.replace(/_raw$/, ""));
  const leaf = getNamedType(field.type);
  const convert = (value: Json | undefined): Value => {
    if (value === undefined || value === null) return null;
    if (Array.isArray(value)) return value.map(convert);
    if (isEnumType(leaf)) return graphqlName(value as string, ["true", "false", "null"]);
    if (leaf.name === "BigInt") return (value as number).toString();
    return isLeafType(leaf) ? value : { body: value as JsonObject, locale: item.locale };
  };
  return convert(key === undefined ? undefined : item.body[key]);
}

function follow(target: Address | Address[] | null, locale: Locale): Value {
  if (target === null) return null;
  if (typeof target[0] === "string") return definition(target as Address, locale);
  return (target as Address[]).map((address) => definition(address, locale));
}
