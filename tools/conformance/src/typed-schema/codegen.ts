// GraphQL Code Generator, with its default naming, and the TypeScript compiler on its output.

import assert from "node:assert/strict";
import { join } from "node:path";

import { codegen } from "@graphql-codegen/core";
import * as typesPlugin from "@graphql-codegen/typescript";
import * as operationsPlugin from "@graphql-codegen/typescript-operations";
import { parse } from "graphql";
import ts from "typescript";

import type { Server } from "../server.js";

const screenQuery = `query Screen {
  spells(where: { level: { gte: 3 } }, orderBy: [{ name: ASC }]) { nodes { name power seed school { name } } }
}`;

// It compiles only if the types are exact: an unused @ts-expect-error is an error.
const screen = `import type { ScreenQuery } from "./generated";
export function label({ spells }: ScreenQuery): string[] {
  // @ts-expect-error: power may be null
  spells.nodes.map((spell) => spell.power.toFixed());
  // @ts-expect-error: level was not selected
  spells.nodes.map((spell) => spell.level);
  return spells.nodes.map((spell) => spell.name.concat(spell.school.name, spell.seed));
}`;

export async function checkGeneratedTypeScript(server: Server, sdl: string, queries: string[]): Promise<void> {
  const generated = await codegen({
    filename: "generated.ts",
    schema: parse(sdl),
    documents: [screenQuery, ...queries].map((query, i) => ({ location: `${i}.graphql`, document: parse(query) })),
    config: { strictScalars: true, scalars: { BigInt: "string", JSON: "unknown", Locale: "string" } },
    plugins: [{ types: {} }, { operations: {} }],
    pluginMap: { types: typesPlugin, operations: operationsPlugin },
  });
  const folder = await server.folder({ "generated.ts": generated, "screen.ts": screen });
  const program = ts.createProgram([join(folder, "screen.ts")], { strict: true, noEmit: true, lib: ["lib.es2020.d.ts"], types: [] });
  const problems = ts.getPreEmitDiagnostics(program).map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
  assert.deepEqual(problems, []);
}
