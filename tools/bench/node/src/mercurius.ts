// Mercurius with its jit, answering from memory.
// Usage: mercurius.js ADDRESS SCHEMA CONTENT
import { readFileSync } from "node:fs";
import Fastify from "fastify";
import mercurius from "mercurius";

/** Every list, already layered and translated. */
interface Content {
  views: Record<string, object[]>;
  creatures: Record<string, object[]>;
}

const [address, schemaFile, contentFile] = process.argv.slice(2);
if (!address || !schemaFile || !contentFile) throw new Error("usage: mercurius.js ADDRESS SCHEMA CONTENT");
const content = JSON.parse(readFileSync(contentFile, "utf8")) as Content;

const page = (all: object[], first: number) => ({ totalCount: all.length, nodes: all.slice(0, first) });

const app = Fastify();
await app.register(mercurius, {
  schema: readFileSync(schemaFile, "utf8"),
  jit: 1,
  resolvers: {
    Query: {
      ruleset: (_: unknown, { key }: { key: string }) => (key === "bench" ? content : null),
      creatures: (_: unknown, { first, locale }: { first: number; locale: string }) => page(content.creatures[locale] ?? [], first),
    },
    Ruleset: {
      view: ({ views }: Content, { layers = [], locale = "en" }: { layers?: string[]; locale?: string }) => ({
        all: views[`${locale}/${layers.join(",")}`] ?? [],
      }),
    },
    View: {
      catalog: (view: { all: object[] }, { key }: { key: string }) => (key === "bench" ? view : null),
    },
    Catalog: {
      entries: ({ all }: { all: object[] }, { first }: { first: number }) => page(all, first),
    },
  },
});
app.get("/readyz", () => "");

const { hostname, port } = new URL(`http://${address}`);
await app.listen({ host: hostname, port: Number(port) });
