// Runs operations on the reference executor, over the same data as the server.
import assert from "node:assert/strict";
import { assertObjectType, executeSync, parse, validate, } from "graphql";
import { keysNamedBy, kinds } from "./game.js";
import { definition, definitions, read } from "./model.js";
import { select } from "./select.js";
export function runReference(reference, operation) {
    const document = parse(operation.query);
    assert.deepEqual(validate(reference.schema, document), [], operation.query);
    const result = executeSync({
        schema: reference.schema,
        document,
        variableValues: operation.variables,
        contextValue: reference,
        fieldResolver: resolve,
        typeResolver: (item) => item.definition?.kind.type,
    });
    return JSON.parse(JSON.stringify(result));
}
const resolve = (parent, args, reference, info) => {
    const { parentType, fieldName } = info;
    if (parentType.name === "Query")
        return resolveRoot(reference, args, info);
    if (parentType.name.endsWith("Referrers"))
        return resolveReferrers(reference, parent, args, fieldName);
    if (parentType.name.startsWith("_") || parentType.name === "PageInfo")
        return parent[fieldName];
    const item = parent;
    switch (fieldName) {
        case "id":
            return opaqueOf(reference, item).id;
        case "_hash":
            return opaqueOf(reference, item).hash;
        case "_json":
            return item.body;
        case "_referencedBy":
            return item;
        default:
            return read(parentType, item, fieldName);
    }
};
function resolveRoot(reference, args, { fieldName }) {
    if (fieldName === "_revision")
        return reference.revision;
    if (fieldName === "node") {
        const known = reference.opaque.find(({ id }) => id === args.id);
        return known && definition(known.address, known.locale);
    }
    if (args.locale?.includes(" "))
        throw new Error("not a language tag");
    const locale = args.locale?.toLowerCase().startsWith("fr") ? "fr" : "en";
    const kind = kindOfField(fieldName);
    return fieldName === kind.one ? definition([kind.name, args.key ?? ""], locale) : connection(reference, kind, locale, args, () => true);
}
function resolveReferrers(reference, target, args, fieldName) {
    return connection(reference, kindOfField(fieldName), target.locale, args, (item) => keysNamedBy(item.body).includes(target.definition?.key));
}
function connection(reference, kind, locale, args, belongs) {
    const first = args.first ?? 100;
    const type = assertObjectType(reference.schema.getType(kind.type));
    const cursor = (item) => opaqueOf(reference, item).cursor;
    const ordered = select(type, definitions(kind, locale), { orderBy: args.orderBy });
    const start = ordered.findIndex((item) => cursor(item) === args.after) + 1;
    const hasAfter = typeof args.after === "string";
    if (hasAfter && start === 0)
        throw new Error("not a cursor of this list");
    const matching = (items) => select(type, items.filter(belongs), args);
    const rest = matching(ordered.slice(start));
    const edges = rest.slice(0, first).map((node) => ({ node, cursor: cursor(node) }));
    return {
        edges,
        nodes: edges.map(({ node }) => node),
        totalCount: matching(ordered).length,
        pageInfo: { hasNextPage: rest.length > first, hasPreviousPage: hasAfter, startCursor: edges.at(0)?.cursor, endCursor: edges.at(-1)?.cursor },
    };
}
function kindOfField(fieldName) {
    return kinds.find(({ one, many }) => fieldName === one || fieldName === many) ?? assert.fail(`no kind has the field ${fieldName}`);
}
function opaqueOf({ opaque }, { definition, locale }) {
    const isIt = ({ address: [kind, key], ...o }) => o.locale === locale && kind === definition?.kind.name && key === definition.key;
    return opaque.find(isIt) ?? assert.fail("the server did not list a definition");
}
//# sourceMappingURL=reference.js.map