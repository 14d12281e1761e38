// Writes the example's types with GraphQL Code Generator. Usage: lorekeep schema | node generate.js

import { readFileSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";

import { codegen } from "@graphql-codegen/core";
import * as documents from "@graphql-codegen/typed-document-node";
import * as types from "@graphql-codegen/typescript";
import * as operations from "@graphql-codegen/typescript-operations";
import { parse } from "graphql";

const source = "src/example/operations.graphql";
const filename = "src/example/generated.ts";

writeFileSync(filename, await codegen({
  filename,
  schema: parse(await text(process.stdin)),
  documents: [{ location: source, document: parse(readFileSync(source, "utf8")) }],
  config: {
    useTypeImports: true,
    strictScalars: true,
    scalars: { DateTime: "string", JSON: "unknown", Locale: "string", Long: "number", Money: "string" },
  },
  plugins: [{ types: {} }, { operations: {} }, { documents: {} }],
  pluginMap: { types, operations, documents },
}));
