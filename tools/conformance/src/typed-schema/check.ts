// Holds /content/{setting}/graphql to the reference `graphql` package.

import assert from "node:assert/strict";

import {
  buildClientSchema, buildSchema, getIntrospectionQuery, introspectionFromSchema, lexicographicSortSchema, printSchema, validateSchema,
  type FormattedExecutionResult, type GraphQLSchema, type IntrospectionQuery,
} from "graphql";

import type { Server } from "../server.js";
import { checkGeneratedTypeScript } from "./codegen.js";
import { kinds, packageFiles, setting } from "./game.js";
import { randomOperation } from "./queries.js";
import { runReference, type Opaque, type Reference } from "./reference.js";

const endpoint = `/content/${setting}/graphql`;
const queryCount = Number(process.env.CONFORMANCE_QUERIES ?? 300);
const generatedCount = 40;
// The server reports no more than this for one operation.
const maxErrors = 100;

export async function checkTypedSchema(server: Server): Promise<string> {
  const folder = await server.folder(packageFiles());
  const { revision } = JSON.parse(await server.command("publish", folder, "--json")) as { revision: string };

  const schema = await introspect(server);
  const sdl = await server.command("schema", "--setting", setting);
  assert.equal(await server.command("schema", "--setting", setting, folder), sdl, "the SDL is the same offline");
  const sorted = (s: GraphQLSchema) => printSchema(lexicographicSortSchema(s));
  assert.equal(sorted(buildSchema(sdl)), sorted(schema), "the SDL is what introspection says");

  const reference = { schema, revision, opaque: await listOpaque(server) };
  const summary = await compareAnswers(server, reference);
  const queries = Array.from({ length: generatedCount }, (_, seed) => randomOperation(reference, seed).query);
  await checkGeneratedTypeScript(server, sdl, queries);
  return `${Object.keys(schema.getTypeMap()).length} types; ${summary}; generated TypeScript compiles`;
}

async function data<T>(server: Server, query: string): Promise<T> {
  const { data, errors } = await server.post(endpoint, { query });
  assert.equal(errors, undefined, JSON.stringify(errors));
  return data as T;
}

async function introspect(server: Server): Promise<GraphQLSchema> {
  const everything = { specifiedByUrl: true, directiveIsRepeatable: true, schemaDescription: true, inputValueDeprecation: true, oneOf: true };
  const answer = await data<IntrospectionQuery>(server, getIntrospectionQuery(everything));
  const schema = buildClientSchema(answer);
  assert.deepEqual(validateSchema(schema), []);
  // The built-in types differ in their descriptions.
  const ownTypes = ({ __schema }: IntrospectionQuery) =>
    JSON.stringify(__schema.types.filter(({ name }) => !/^(__.*|Boolean|Float|ID|Int|String)$/.test(name)).sort((a, b) => (a.name < b.name ? -1 : 1)), sortPossibleTypes, 1);
  assert.equal(ownTypes(answer), ownTypes(introspectionFromSchema(schema, everything)));
  return schema;
}

/** The specification leaves the order of an interface's possible types open. */
function sortPossibleTypes(key: string, value: unknown): unknown {
  return key === "possibleTypes" && value !== null ? (value as { name: string }[]).map(({ name }) => name).sort() : value;
}

async function listOpaque(server: Server): Promise<Opaque[]> {
  interface Page {
    page: { edges: { cursor: string; node: { id: string; _key: string; _hash: string } }[] };
  }
  const opaque: Opaque[] = [];
  for (const locale of ["en", "fr"] as const) {
    for (const kind of kinds) {
      const { page } = await data<Page>(server, `{ page: ${kind.many}(locale: "${locale}") { edges { cursor node { id _key _hash } } } }`);
      opaque.push(...page.edges.map(({ cursor, node }): Opaque => ({ address: [kind.name, node._key], locale, cursor, id: node.id, hash: node._hash })));
    }
  }
  assert.equal(new Set(opaque.map(({ id }) => id)).size, opaque.length, "ids are unique across kinds and languages");
  return opaque;
}

/** Everything but the wording of errors. As text, so that the order of keys counts. */
function essence({ data, errors }: FormattedExecutionResult): string {
  return JSON.stringify({ errors: errors?.slice(0, maxErrors).map(({ path, locations }) => ({ path, at: locations?.[0] })), data }, withoutPlace, 1);
}

/** In a sorted list a cursor also holds the values of its place. The reference knows only its first parts: a mark, the kind and the key. */
function withoutPlace(_key: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  const bytes = Buffer.from(value, "base64url");
  if (!bytes.includes("ContentCursor")) return value;
  const end = [0, 1, 2].reduce((start) => start + 1 + (bytes[start] ?? 0), 0);
  return bytes.subarray(0, end).toString("base64url");
}

async function compareAnswers(server: Server, reference: Reference): Promise<string> {
  let [bytes, failing] = [0, 0];
  for (let seed = 0; seed < queryCount; seed++) {
    const operation = randomOperation(reference, seed);
    const [answer, expected] = [await server.post(endpoint, operation), runReference(reference, operation)];
    try {
      assert.equal(essence(answer), essence(expected));
    } catch (cause) {
      const errors = JSON.stringify([answer.errors?.[0], expected.errors?.[0]]);
      throw new Error(`seed ${seed}\n${operation.query}\n${JSON.stringify(operation.variables)}\n${errors}\n${String(cause)}`, { cause });
    }
    bytes += JSON.stringify(expected).length;
    failing += expected.errors ? 1 : 0;
  }
  assert(bytes > queryCount * 100 && failing > 0 && failing < queryCount / 3, "the queries reach both data and errors");
  return `${queryCount} queries agree (${Math.round(bytes / 1000)} KB of answers, ${failing} with errors)`;
}
