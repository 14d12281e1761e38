// The graphql-ws client, as it comes.

import assert from "node:assert/strict";

import type { FormattedExecutionResult } from "graphql";
import { createClient, type Client } from "graphql-ws";
import WebSocket from "ws";

import type { Server } from "../server.js";
import { diverToken } from "./demo.js";

export async function checkWebsocket(server: Server): Promise<string> {
  const open = (path: string, token?: string) =>
    createClient({
      url: server.url.replace(/^http/, "ws") + path,
      connectionParams: token === undefined ? {} : { Authorization: `Bearer ${token}` },
      webSocketImpl: WebSocket,
      retryAttempts: 0,
    });

  const diver = open("/graphql", await diverToken(server));
  const wallets = diver.iterate({ query: `subscription { wallet: walletChanged(setting: "tidewrack") { balance } }` });
  const before = (await wallets.next()).value as FormattedExecutionResult;
  const bought = await once(diver, `mutation {
    shopBuy(input: { setting: "tidewrack", shop: "chandlery", item: "rope", quantity: 1, idempotencyKey: "rope" }) { wallet { balance } }
  }`);
  assert.notDeepEqual(before.data, bought.data?.shopBuy);
  // The first events are the wallets as they stood.
  for await (const { data } of wallets) {
    if (JSON.stringify(data) === JSON.stringify(bought.data?.shopBuy)) break;
  }

  assert.deepEqual(await once(open("/content/tidewrack/graphql"), "{ __typename }"), { data: { __typename: "Query" } });
  await assert.rejects(once(open("/graphql"), "{ nothing }"), hasCode("GRAPHQL_VALIDATION_FAILED"));
  await assert.rejects(once(open("/graphql"), `subscription { tradeMade(setting: "tidewrack") { id } }`), hasCode("UNAUTHENTICATED"));
  await assert.rejects(once(open("/graphql", "not-a-token"), "{ __typename }"), { code: 4403 });
  return "a subscription follows a mutation on one socket; errors and a bad token reach the client";
}

/** Returns an operation's first result, and throws its errors. */
async function once(client: Client, query: string): Promise<FormattedExecutionResult> {
  for await (const result of client.iterate({ query })) return result as FormattedExecutionResult;
  throw new Error(`no result for ${query}`);
}

function hasCode(code: string): (errors: unknown) => boolean {
  return (errors) => (errors as FormattedExecutionResult["errors"])?.[0]?.extensions?.code === code;
}
