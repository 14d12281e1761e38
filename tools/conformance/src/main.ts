import { setTimeout } from "node:timers/promises";

import { checkApollo } from "./clients/apollo.js";
import { checkHttp } from "./clients/http.js";
import { checkUrql } from "./clients/urql.js";
import { checkWebsocket } from "./clients/websocket.js";
import { withServer, type Server } from "./server.js";
import { checkTypedSchema } from "./typed-schema/check.js";

/** Each check gets a server of its own, throws on a fault, and returns what it saw. */
const checks: Record<string, { run: (server: Server) => Promise<string>; flags: string[] }> = {
  "graphql-http": { run: checkHttp, flags: ["--demo"] },
  "graphql-ws": { run: checkWebsocket, flags: ["--demo"] },
  apollo: { run: checkApollo, flags: ["--demo"] },
  urql: { run: checkUrql, flags: ["--demo"] },
  "typed-schema": { run: checkTypedSchema, flags: [] },
};

const deadlineMs = 300_000;

/** A check that waits for an event that never comes must fail, not hang. */
async function overdue(): Promise<never> {
  await setTimeout(deadlineMs, undefined, { ref: false });
  throw new Error("the check did not finish in time");
}

const [binary, ...chosen] = process.argv.slice(2);
if (binary === undefined || chosen.some((name) => !(name in checks))) {
  console.error(`usage: run BINARY [${Object.keys(checks).join(" | ")}]...`);
  process.exit(2);
}

for (const [name, { run, flags }] of Object.entries(checks)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  try {
    console.log(`ok   ${name}: ${await withServer(binary, (server) => Promise.race([run(server), overdue()]), flags)}`);
  } catch (error) {
    console.error(`FAIL ${name}:`, error instanceof Error ? error.stack : error);
    process.exitCode = 1;
  }
}
