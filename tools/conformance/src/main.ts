import { withServer, type Server } from "./server.js";
import { checkTypedSchema } from "./typed-schema/check.js";

/** Each check gets a server of its own, throws on a fault, and returns what it saw. */
const checks: Record<string, (server: Server) => Promise<string>> = {
  "typed-schema": checkTypedSchema,
};

const [binary, ...chosen] = process.argv.slice(2);
if (binary === undefined || chosen.some((name) => !(name in checks))) {
  console.error(`usage: run BINARY [${Object.keys(checks).join(" | ")}]...`);
  process.exit(2);
}

for (const [name, check] of Object.entries(checks)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  try {
    console.log(`ok   ${name}: ${await withServer(binary, check)}`);
  } catch (error) {
    console.error(`FAIL ${name}:`, error instanceof Error ? error.stack : error);
    process.exitCode = 1;
  }
}
