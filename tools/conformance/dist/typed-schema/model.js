// The manual's account of how content is read, written a second time in the
// plainest way, for the reference executor to run.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { getNamedType, isEnumType, isLeafType } from "graphql";
import { french, kinds, links } from "./game.js";
const textKeys = ["name", "label", "desc"];
/** Maps each displayed text. */
function mapTexts(value, change, isText = false) {
    if (typeof value === "string")
        return isText ? change(value) : value;
    if (Array.isArray(value))
        return value.map((item) => mapTexts(item, change, isText));
    if (typeof value !== "object" || value === null)
        return value ?? null;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mapTexts(inner, change, textKeys.includes(key))]));
}
export function displayedTexts(item) {
    const texts = [];
    mapTexts(item.body, (text) => (texts.push(text), text));
    return texts;
}
export function definition([kindName, key], locale) {
    const kind = kinds.find((k) => k.name === kindName);
    const body = kind?.definitions[key];
    if (kind === undefined || body === undefined)
        return null;
    const shown = mapTexts(body, (text) => (locale === "fr" ? (french[text] ?? text) : text));
    return { body: shown, locale, definition: { kind, key } };
}
export function definitions(kind, locale) {
    return Object.keys(kind.definitions).flatMap((key) => definition([kind.name, key], locale) ?? []);
}
function graphqlName(key, reserved) {
    if (reserved.includes(key) || /^_[a-z]+$/i.test(key))
        return `${key}_`;
    if (/^[a-z]\w*$/i.test(key))
        return key;
    if (/^[a-z]+(-[a-z]+)+$/i.test(key))
        return `${key.replaceAll("-", "_")}_`;
    const latin = key.match(/[a-z0-9]+/gi)?.join("_") ?? "key";
    return `${latin}_${createHash("sha256").update(key).digest("hex").slice(0, 8)}`;
}
/** Reads a field that comes from the content. Every field of null is null. */
export function read(type, item, fieldName) {
    if (item === null)
        return null;
    if (fieldName === "_key")
        return item.definition?.key ?? null;
    const link = links[`${type.name}.${fieldName}`];
    if (link)
        return follow(link(item.body), item.locale);
    const field = type.getFields()[fieldName];
    assert(field, `${type.name} has no field ${fieldName}`);
    const key = Object.keys(item.body).find((k) => graphqlName(k, ["id"]) === fieldName.replace(/_raw$/, ""));
    const leaf = getNamedType(field.type);
    const convert = (value) => {
        if (value === undefined || value === null)
            return null;
        if (Array.isArray(value))
            return value.map(convert);
        if (isEnumType(leaf))
            return graphqlName(value, ["true", "false", "null"]);
        if (leaf.name === "BigInt")
            return value.toString();
        return isLeafType(leaf) ? value : { body: value, locale: item.locale };
    };
    return convert(key === undefined ? undefined : item.body[key]);
}
function follow(target, locale) {
    if (target === null)
        return null;
    if (typeof target[0] === "string")
        return definition(target, locale);
    return target.map((address) => definition(address, locale));
}
//# sourceMappingURL=model.js.map