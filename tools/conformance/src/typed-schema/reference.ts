// Runs operations on the reference executor, over the same data as the server.

import assert from "node:assert/strict";

import {
  assertObjectType, executeSync, parse, validate,
  type FormattedExecutionResult, type GraphQLFieldResolver, type GraphQLResolveInfo, type GraphQLSchema,
} from "graphql";

import type { Operation } from "../server.js";
import { keysNamedBy, kinds, type Address, type Kind } from "./game.js";
import { definition, definitions, read, type Item, type Locale } from "./model.js";
import { select, type Selection } from "./select.js";

/** What only the server can say of a definition. */
export interface Opaque {
  address: Address;
  locale: Locale;
  id: string;
  hash: string;
  cursor: string;
}

export interface Reference {
  schema: GraphQLSchema;
  revision: string;
  opaque: Opaque[];
}

interface Arguments extends Selection {
  key?: string;
  id?: string;
  locale?: string | null;
  first?: number | null;
  after?: string | null;
  offset?: number | null;
}

export function runReference(reference: Reference, operation: Operation): FormattedExecutionResult {
  const document = parse(operation.query);
  assert.deepEqual(validate(reference.schema, document), [], operation.query);
  const result = executeSync({
    schema: reference.schema,
    document,
    variableValues: operation.variables,
    contextValue: reference,
    fieldResolver: resolve,
    typeResolver: (item: Item) => item.definition?.kind.type,
  });
  return JSON.parse(JSON.stringify(result)) as FormattedExecutionResult;
}

const resolve: GraphQLFieldResolver<unknown, Reference, Arguments> = (parent, args, reference, info) => {
  const { parentType, fieldName } = info;
  if (parentType.name === "Query") return resolveRoot(reference, args, info);
  if (parentType.name.endsWith("Referrers")) return resolveReferrers(reference, parent as Item, args, fieldName);
  if (parentType.name.startsWith("_") || parentType.name === "PageInfo") return (parent as Record<string, unknown>)[fieldName];
  const item = parent as Item;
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

function resolveRoot(reference: Reference, args: Arguments, { fieldName }: GraphQLResolveInfo): unknown {
  if (fieldName === "_revision") return reference.revision;
  if (fieldName === "node") {
    const known = reference.opaque.find(({ id }) => id === args.id);
    return known && definition(known.address, known.locale);
  }
  if (args.locale?.includes(" ")) throw new Error("not a language tag");
  const locale = args.locale?.toLowerCase().startsWith("fr") ? "fr" : "en";
  const kind = kindOfField(fieldName);
  return fieldName === kind.one ? definition([kind.name, args.key ?? ""], locale) : connection(reference, kind, locale, args, () => true);
}

function resolveReferrers(reference: Reference, target: Item, args: Arguments, fieldName: string): unknown {
  return connection(reference, kindOfField(fieldName), target.locale, args, (item) => keysNamedBy(item.body).includes(target.definition?.key));
}

function connection(reference: Reference, kind: Kind, locale: Locale, args: Arguments, belongs: (item: Item) => boolean): unknown {
  const [first, offset] = [args.first ?? 100, args.offset ?? 0];
  const type = assertObjectType(reference.schema.getType(kind.type));
  const cursor = (item: Item) => opaqueOf(reference, item).cursor;

  const ordered = select(type, definitions(kind, locale), { orderBy: args.orderBy });
  const start = ordered.findIndex((item) => cursor(item) === args.after) + 1;
  const hasAfter = typeof args.after === "string";
  if (hasAfter && start === 0) throw new Error("not a cursor of this list");

  const matching = (items: Item[]) => select(type, items.filter(belongs), args);
  const rest = matching(ordered.slice(start)).slice(offset);
  const edges = rest.slice(0, first).map((node) => ({ node, cursor: cursor(node) }));
  return {
    edges,
    nodes: edges.map(({ node }) => node),
    totalCount: matching(ordered).length,
    pageInfo: { hasNextPage: rest.length > first, hasPreviousPage: hasAfter || offset > 0, startCursor: edges.at(0)?.cursor, endCursor: edges.at(-1)?.cursor },
  };
}

function kindOfField(fieldName: string): Kind {
  return kinds.find(({ one, many }) => fieldName === one || fieldName === many) ?? assert.fail(`no kind has the field ${fieldName}`);
}

function opaqueOf({ opaque }: Reference, { definition, locale }: Item): Opaque {
  const isIt = ({ address: [kind, key], ...o }: Opaque) => o.locale === locale && kind === definition?.kind.name && key === definition.key;
  return opaque.find(isIt) ?? assert.fail("the server did not list a definition");
}
