import assert from "node:assert/strict";

import type { Server } from "../server.js";

export async function asAdmin<T>(server: Server, query: string): Promise<T> {
  const { data, errors } = await server.post("/graphql", { query }, { Authorization: `Bearer ${server.adminKey}` });
  assert.equal(errors, undefined, JSON.stringify(errors));
  return data as T;
}

/** Returns a token for the demo's player, who has money to spend. */
export async function diverToken(server: Server): Promise<string> {
  const mint = `mutation { minted: playerTokenCreate(input: { setting: "tidewrack", player: "diver" }) { token } }`;
  return (await asAdmin<{ minted: { token: string } }>(server, mint)).minted.token;
}
