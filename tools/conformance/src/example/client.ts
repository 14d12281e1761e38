// A player's client for the example game. Nothing in it is specific to Lorekeep but the operations.

import { createHash, randomUUID } from "node:crypto";

import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { OperationTypeNode } from "graphql";
import { createClient } from "graphql-ws";
import WebSocket from "ws";

import { BuyDocument } from "./generated.js";

/** Queries go as GET by their hash, which caches can keep, and subscriptions over a websocket. */
export function connect(url: string, token: string, send: typeof fetch = fetch): ApolloClient {
  const headers = { Authorization: `Bearer ${token}` };
  const persisted = new PersistedQueryLink({
    sha256: (query) => createHash("sha256").update(query).digest("hex"),
    useGETForHashedQueries: true,
  });
  // A browser needs no webSocketImpl.
  const socket = createClient({ url: url.replace(/^http/, "ws"), connectionParams: headers, webSocketImpl: WebSocket });
  return new ApolloClient({
    cache: new InMemoryCache(),
    link: ApolloLink.split(
      ({ operationType }) => operationType === OperationTypeNode.SUBSCRIPTION,
      new GraphQLWsLink(socket),
      persisted.concat(new HttpLink({ uri: url, headers, fetch: send })),
    ),
  });
}

/** Returns what the purchase cost, and throws the shop's own words if it is refused. */
export async function buy(client: ApolloClient, shop: string, item: string, quantity: number): Promise<string> {
  const { data } = await client.mutate({ mutation: BuyDocument, variables: { shop, item, quantity, idempotencyKey: randomUUID() } });
  if (!data?.shopBuy.trade) throw new Error(data?.shopBuy.userErrors[0]?.message);
  return data.shopBuy.trade.total;
}
