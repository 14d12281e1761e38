// PostGraphile, serving the schema "api" of a database.
// Usage: postgraphile.js ADDRESS DATABASE_URL
import { createServer } from "node:http";
import { postgraphile } from "postgraphile";
import { makePgService } from "postgraphile/adaptors/pg";
import { grafserv } from "postgraphile/grafserv/node";
import { PostGraphileAmberPreset } from "postgraphile/presets/amber";

const [address, connectionString] = process.argv.slice(2);
if (!address || !connectionString) throw new Error("usage: postgraphile.js ADDRESS DATABASE_URL");

// PostGraphile asks for Node 22. This is all that it misses in Node 20.
if (!("withResolvers" in Promise)) {
  Object.assign(Promise, {
    withResolvers() {
      const settlers = {};
      const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
      return { promise, ...settlers };
    },
  });
}

const instance = postgraphile({
  extends: [PostGraphileAmberPreset],
  pgServices: [makePgService({ connectionString, schemas: ["api"], pubsub: false, poolConfig: { max: 20 } })],
  grafserv: { graphiql: false },
});
await instance.getSchema();

const handle = instance.createServ(grafserv).createHandler();
const { hostname, port } = new URL(`http://${address}`);
createServer((request, response) => {
  if (request.url === "/readyz") response.end();
  else handle(request, response);
}).listen(Number(port), hostname);
