// urql as it comes. Its Accept header lists event streams after JSON.

import assert from "node:assert/strict";

import { Client, fetchExchange } from "@urql/core";

import type { Server } from "../server.js";

export async function checkUrql(server: Server): Promise<string> {
  const answers: Response[] = [];
  const open = (path: string) =>
    new Client({
      url: server.url + path,
      exchanges: [fetchExchange],
      fetchSubscriptions: true,
      fetch: async (url, request) => {
        const answer = await fetch(url, request);
        answers.push(answer);
        return answer;
      },
    });

  const queries = {
    "/graphql": `{ it: setting(key: "tidewrack") { ... @defer { name: displayName } } }`,
    "/content/tidewrack/graphql": `{ it: creature(key: "lantern_crab") { ... @defer { name } } }`,
  };
  for (const [path, query] of Object.entries(queries)) {
    for (const cacheStatus of [null, "Lorekeep; hit"]) {
      const { data, error } = await open(path).query<{ it: { name: string | null } }>(query, {});
      assert.equal(error, undefined);
      assert.equal(typeof data?.it.name, "string", "a deferred field has its value");
      const headers = answers.pop()?.headers;
      assert.match(headers?.get("Content-Type") ?? "", /^application\/graphql-response\+json/);
      assert.equal(headers?.get("Cache-Status"), cacheStatus);
    }
  }

  const refused = await open("/graphql").query("{ nothing }", {});
  assert.equal(refused.error?.graphQLErrors[0]?.extensions.code, "GRAPHQL_VALIDATION_FAILED");

  const stock = `subscription { state: stockChanged(setting: "tidewrack", shop: "chandlery") { itemKey } }`;
  // It ends with the server: on Node, urql's unsubscribe leaves the rejection of the aborted request unhandled.
  const event = await new Promise<{ data?: { state: { itemKey: string } } }>((resolve) => {
    open("/graphql").subscription<{ state: { itemKey: string } }>(stock, {}).subscribe(resolve);
  });
  assert.equal(typeof event.data?.state.itemKey, "string");
  return "queries with @defer get cached JSON on both endpoints; errors arrive; a subscription gets a stream";
}
