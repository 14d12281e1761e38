// The manual's account of `where`, `search` and `orderBy`.
import assert from "node:assert/strict";
import { assertObjectType, getNamedType, getNullableType, isEnumType, isListType, isObjectType, } from "graphql";
import { displayedTexts, read } from "./model.js";
const collators = { en: new Intl.Collator("en", { numeric: true }), fr: new Intl.Collator("fr", { numeric: true }) };
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const given = (input) => Object.entries(input).filter(([, operand]) => operand !== null);
export function select(type, items, { where, search, orderBy }) {
    const words = fold(search ?? "").split(/\s+/);
    const hasWords = (item) => words.every((word) => [item.definition?.key ?? "", ...displayedTexts(item)].some((text) => fold(text).includes(word)));
    return items
        .filter((item) => hasWords(item) && matches(type, item, where ?? {}, item.locale))
        .sort((a, b) => (orderBy ?? []).reduce((order, by) => order || compareBy(type, a, b, by, a.locale), 0));
}
function fieldType(type, name) {
    const field = type.getFields()[name];
    assert(field, `${type.name} has no field ${name}`);
    return field.type;
}
function matches(type, value, filter, locale) {
    const { isNull, ...rest } = filter;
    if (typeof isNull === "boolean" && isNull !== (value === null))
        return false;
    const leaf = getNamedType(type);
    const conditions = given(rest);
    const meetsAll = (item) => conditions.every(([operator, operand]) => meets(leaf, item, operator, operand, locale));
    if (!isListType(getNullableType(type)))
        return meetsAll(value);
    const items = flatten(getNullableType(type), value);
    if (isObjectType(leaf))
        return conditions.length === 0 || items.some(meetsAll);
    return conditions.every(([operator, operand]) => items.some((item) => operator === "some" ? matches(leaf, item, operand, locale) : meets(leaf, item, operator === "contains" ? "eq" : operator, operand, locale)));
}
function flatten(type, value) {
    const list = getNullableType(type);
    return isListType(list) ? (value ?? []).flatMap((item) => flatten(list.ofType, item)) : [value];
}
function meets(type, value, operator, operand, locale) {
    if (isObjectType(type)) {
        const holds = (filter) => matches(type, value, filter, locale);
        if (operator === "and")
            return operand.every(holds);
        if (operator === "or")
            return operand.some(holds);
        if (operator === "not")
            return !holds(operand);
        const name = operator === "not_" ? "not" : operator;
        return matches(fieldType(type, name), read(type, value, name), operand, locale);
    }
    if (value === null)
        return false;
    const equals = (other) => (type.name === "BigInt" ? Number(value) === Number(other) : value === other);
    if (operator === "eq")
        return equals(operand);
    if (operator === "in")
        return operand.some(equals);
    if (operator === "contains")
        return fold(value).includes(fold(operand));
    const order = compare(type, value, operand, locale);
    return { gt: order > 0, gte: order >= 0, lt: order < 0, lte: order <= 0 }[operator] ?? assert.fail(`unknown operator ${operator}`);
}
function compare(type, a, b, locale) {
    if (type.name === "String")
        return collators[locale].compare(a, b);
    const rank = (value) => (isEnumType(type) ? type.getValues().findIndex((v) => v.name === value) : Number(value));
    return rank(a) - rank(b);
}
function compareBy(type, a, b, by, locale) {
    const [name, direction] = given(by)[0] ?? assert.fail("an order names no field");
    const inner = getNamedType(fieldType(type, name));
    const [x, y] = [read(type, a, name), read(type, b, name)];
    if (typeof direction !== "string")
        return compareBy(assertObjectType(inner), x, y, direction, locale);
    if (x === null || y === null)
        return Number(x === null) - Number(y === null);
    return compare(inner, x, y, locale) * (direction === "DESC" ? -1 : 1);
}
//# sourceMappingURL=select.js.map