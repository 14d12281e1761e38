// The audits of the GraphQL over HTTP specification's reference implementation.

import assert from "node:assert/strict";

import { auditServer } from "graphql-http";

import type { Server } from "../server.js";

const auditCount = 61;

export async function checkHttp(server: Server): Promise<string> {
  const paths = ["/graphql", "/content/tidewrack/graphql"];
  for (const path of paths) {
    const results = await auditServer({ url: server.url + path });
    // A MAY or a SHOULD that is not met counts as a failure too.
    assert.deepEqual(results.flatMap((result) => (result.status === "ok" ? [] : [`${path}: ${result.name}: ${result.reason}`])), []);
    assert.equal(results.length, auditCount);
  }
  return `${auditCount} audits pass on ${paths.join(" and ")}`;
}
