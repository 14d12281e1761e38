// Holds /content/{setting}/graphql to the reference `graphql` package.
import assert from "node:assert/strict";
import { buildClientSchema, buildSchema, getIntrospectionQuery, introspectionFromSchema, lexicographicSortSchema, printSchema, validateSchema, } from "graphql";
import { checkGeneratedTypeScript } from "./codegen.js";
import { kinds, packageFiles, setting } from "./game.js";
import { randomOperation } from "./queries.js";
import { runReference } from "./reference.js";
const endpoint = `/content/${setting}/graphql`;
const queryCount = Number(process.env.CONFORMANCE_QUERIES ?? 500);
const generatedCount = 40;
// The server reports no more than this for one operation.
const maxErrors = 100;
export async function checkTypedSchema(server) {
    const folder = await server.folder(packageFiles());
    const { revision } = JSON.parse(await server.command("publish", folder, "--json"));
    const schema = await introspect(server);
    const sdl = await server.command("schema", "--setting", setting);
    assert.equal(await server.command("schema", "--setting", setting, folder), sdl, "the SDL is the same offline");
    const sorted = (s) => printSchema(lexicographicSortSchema(s));
    assert.equal(sorted(buildSchema(sdl)), sorted(schema), "the SDL is what introspection says");
    const reference = { schema, revision, opaque: await listOpaque(server) };
    const summary = await compareAnswers(server, reference);
    const queries = Array.from({ length: generatedCount }, (_, seed) => randomOperation(reference, seed).query);
    await checkGeneratedTypeScript(server, sdl, queries);
    return `${Object.keys(schema.getTypeMap()).length} types; ${summary}; generated TypeScript compiles`;
}
async function data(server, query) {
    const { data, errors } = await server.post(endpoint, { query });
    assert.equal(errors, undefined, JSON.stringify(errors));
    return data;
}
async function introspect(server) {
    const everything = { specifiedByUrl: true, directiveIsRepeatable: true, schemaDescription: true, inputValueDeprecation: true, oneOf: true };
    const answer = await data(server, getIntrospectionQuery(everything));
    const schema = buildClientSchema(answer);
    assert.deepEqual(validateSchema(schema), []);
    // The built-in types differ in their descriptions.
    const ownTypes = ({ __schema }) => JSON.stringify(__schema.types.filter(({ name }) => !/^(__.*|Boolean|Float|ID|Int|String)$/.test(name)).sort((a, b) => (a.name < b.name ? -1 : 1)), sortPossibleTypes, 1);
    assert.equal(ownTypes(answer), ownTypes(introspectionFromSchema(schema, everything)));
    return schema;
}
/** The specification leaves the order of an interface's possible types open. */
function sortPossibleTypes(key, value) {
    return key === "possibleTypes" && value !== null ? value.map(({ name }) => name).sort() : value;
}
async function listOpaque(server) {
    const opaque = [];
    for (const locale of ["en", "fr"]) {
        for (const kind of kinds) {
            const { page } = await data(server, `{ page: ${kind.many}(locale: "${locale}") { edges { cursor node { id _key _hash } } } }`);
            opaque.push(...page.edges.map(({ cursor, node }) => ({ address: [kind.name, node._key], locale, cursor, id: node.id, hash: node._hash })));
        }
    }
    assert.equal(new Set(opaque.map(({ id }) => id)).size, opaque.length, "ids are unique across kinds and languages");
    return opaque;
}
/** Everything but the wording of errors. As text, so that the order of keys counts. */
function essence({ data, errors }) {
    return JSON.stringify({ errors: errors?.slice(0, maxErrors).map(({ path, locations }) => ({ path, at: locations?.[0] })), data }, null, 1);
}
async function compareAnswers(server, reference) {
    let [bytes, failing] = [0, 0];
    for (let seed = 0; seed < queryCount; seed++) {
        const operation = randomOperation(reference, seed);
        const [answer, expected] = [await server.post(endpoint, operation), runReference(reference, operation)];
        try {
            assert.equal(essence(answer), essence(expected));
        }
        catch (cause) {
            const errors = JSON.stringify([answer.errors?.[0], expected.errors?.[0]]);
            throw new Error(`seed ${seed}\n${operation.query}\n${JSON.stringify(operation.variables)}\n${errors}\n${String(cause)}`, { cause });
        }
        bytes += JSON.stringify(expected).length;
        failing += expected.errors ? 1 : 0;
    }
    assert(bytes > queryCount * 100 && failing > 0 && failing < queryCount / 3, "the queries reach both data and errors");
    return `${queryCount} queries agree (${Math.round(bytes / 1000)} KB of answers, ${failing} with errors)`;
}
//# sourceMappingURL=check.js.map