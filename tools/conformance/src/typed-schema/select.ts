// The manual's account of `where`, `search` and `orderBy`.

import assert from "node:assert/strict";

import {
  assertObjectType, getNamedType, getNullableType, isEnumType, isListType, isObjectType,
  type GraphQLNamedType, type GraphQLObjectType, type GraphQLOutputType,
} from "graphql";

import { keysNamedBy, kinds } from "./game.js";
import { definitions, displayedTexts, read, type Item, type Locale, type Value } from "./model.js";

export type Input = Record<string, unknown>;

export interface Selection {
  where?: Input | null;
  search?: string | null;
  orderBy?: Input[] | null;
}

const collators = { en: new Intl.Collator("en", { numeric: true }), fr: new Intl.Collator("fr", { numeric: true }) };

const fold = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const given = (input: Input) => Object.entries(input).filter(([, operand]) => operand !== null);

/** A filter without its null operands, and without the conditions that this leaves empty. Null if nothing is left. */
function pruned(operand: unknown): unknown {
  if (typeof operand !== "object" || operand === null) return operand;
  if (Array.isArray(operand)) {
    const items = operand.map(pruned).filter((item) => item !== null);
    return items.length > 0 || operand.length === 0 ? items : null;
  }
  const conditions = given(Object.fromEntries(Object.entries(operand).map(([name, inner]) => [name, pruned(inner)])))
    .filter(([name, inner]) => name !== "and" || (inner as unknown[]).length > 0);
  return conditions.length > 0 ? Object.fromEntries(conditions) : null;
}

export function select(type: GraphQLObjectType, items: Item[], { where, search, orderBy }: Selection): Item[] {
  const words = fold(search ?? "").split(/\s+/);
  const hasWords = (item: Item) => words.every((word) => [item.definition?.key ?? "", ...displayedTexts(item)].some((text) => fold(text).includes(word)));
  return items
    .filter((item) => hasWords(item) && matches(type, item, (pruned(where) ?? {}) as Input, item.locale))
    .sort((a, b) => (orderBy ?? []).reduce((order, by) => order || compareBy(type, a, b, by, a.locale), 0));
}

function fieldType(type: GraphQLObjectType, name: string): GraphQLOutputType {
  const field = type.getFields()[name];
  assert(field, `${type.name} has no field ${name}`);
  return field.type;
}

function matches(type: GraphQLOutputType, value: Value, filter: Input, locale: Locale): boolean {
  const { isNull, ...rest } = filter;
  if (typeof isNull === "boolean" && isNull !== (value === null)) return false;
  const leaf = getNamedType(type);
  const conditions = given(rest);
  const meetsAll = (item: Value) => conditions.every(([operator, operand]) => meets(leaf, item, operator, operand, locale));
  if (!isListType(getNullableType(type))) return meetsAll(value);

  const items = flatten(getNullableType(type), value);
  if (isObjectType(leaf)) return conditions.length === 0 || items.some(meetsAll);
  return conditions.every(([operator, operand]) =>
    items.some((item) =>
      operator === "some" ? matches(leaf, item, operand as Input, locale) : meets(leaf, item, operator === "contains" ? "eq" : operator, operand, locale),
    ),
  );
}

function flatten(type: GraphQLOutputType, value: Value): Value[] {
  const list = getNullableType(type);
  return isListType(list) ? ((value ?? []) as Value[]).flatMap((item) => flatten(list.ofType, item)) : [value];
}

function meets(type: GraphQLNamedType, value: Value, operator: string, operand: unknown, locale: Locale): boolean {
  if (isObjectType(type)) {
    const holds = (filter: unknown) => matches(type, value, filter as Input, locale);
    if (operator === "and") return (operand as unknown[]).every(holds);
    if (operator === "or") return (operand as unknown[]).some(holds);
    if (operator === "not") return !holds(operand);
    if (operator === "_referencedBy") {
      return given(operand as Input).every(([field, filter]) => referrersMatch(type, value as Item | null, field, filter as Input, locale));
    }
    const name = operator === "not_" ? "not" : operator;
    return matches(fieldType(type, name), read(type, value as Item | null, name), operand as Input, locale);
  }
  if (value === null) return false;
  const equals = (other: unknown) => (type.name === "BigInt" ? Number(value) === Number(other) : value === other);
  if (operator === "eq") return equals(operand);
  if (operator === "in") return (operand as unknown[]).some(equals);
  if (operator === "contains") return fold(value as string).includes(fold(operand as string));
  const order = compare(type, value, operand, locale);
  return { gt: order > 0, gte: order >= 0, lt: order < 0, lte: order <= 0 }[operator] ?? assert.fail(`unknown operator ${operator}`);
}

function referrersMatch(type: GraphQLObjectType, target: Item | null, field: string, filter: Input, locale: Locale): boolean {
  const kind = kinds.find(({ many }) => many === field) ?? assert.fail(`no kind has the field ${field}`);
  const connection = getNamedType(fieldType(assertObjectType(getNamedType(fieldType(type, "_referencedBy"))), field));
  const referrers = target ? definitions(kind, locale).filter(({ body }) => keysNamedBy(body).includes(target.definition?.key)) : [];
  return matches(fieldType(assertObjectType(connection), "nodes"), referrers.length > 0 ? referrers : null, filter, locale);
}

function compare(type: GraphQLNamedType, a: unknown, b: unknown, locale: Locale): number {
  if (type.name === "String") return collators[locale].compare(a as string, b as string);
  const rank = (value: unknown) => (isEnumType(type) ? type.getValues().findIndex((v) => v.name === value) : Number(value));
  return rank(a) - rank(b);
}

function compareBy(type: GraphQLObjectType, a: Item | null, b: Item | null, by: Input, locale: Locale): number {
  const [name, direction] = given(by)[0] ?? assert.fail("an order names no field");
  // No key of the game is a number.
  if (name === "_keyAsNumber") return 0;
  const inner = getNamedType(fieldType(type, name));
  const [x, y] = [read(type, a, name), read(type, b, name)];
  if (typeof direction !== "string") return compareBy(assertObjectType(inner), x as Item | null, y as Item | null, direction as Input, locale);
  if (x === null || y === null) return Number(x === null) - Number(y === null);
  return compare(inner, x, y, locale) * (direction === "DESC" ? -1 : 1);
}
