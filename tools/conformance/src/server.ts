import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { promisify } from "node:util";

import type { FormattedExecutionResult } from "graphql";

const startDeadlineMs = 30_000;

/** A running server on loopback, with a database of its own. */
export interface Server {
  url: string;
  adminKey: string;
  /** Runs a command of the binary against this server, and returns its standard output. */
  command: (...args: string[]) => Promise<string>;
  /** Writes files into a new folder that is removed with the server, and returns its path. */
  folder: (files: Record<string, string>) => Promise<string>;
  /** Posts an operation to a path such as `/graphql`, as anyone unless the headers say otherwise. */
  post: (path: string, operation: Operation, headers?: Record<string, string>) => Promise<FormattedExecutionResult>;
}

export interface Operation {
  query: string;
  variables?: Record<string, unknown>;
}

/** Starts the binary on a free port, calls `use`, and then stops it and removes its files. */
export async function withServer<T>(binary: string, use: (server: Server) => Promise<T>, flags: string[] = []): Promise<T> {
  const home = await mkdtemp(join(tmpdir(), "lorekeep-conformance-"));
  const adminKey = randomBytes(24).toString("hex");
  // The caller's own LOREKEEP_DATABASE_URL must not lead a check into a real database.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("LOREKEEP_")));
  const args = ["serve", "--listen", "127.0.0.1:0", "--data-dir", join(home, "data"), "--admin-key", adminKey, "--rate-limit", "0"];
  const child = spawn(binary, [...args, ...flags], { env, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  try {
    const url = await announcedUrl(child.stdout);
    const clientEnv = { ...env, LOREKEEP_URL: url, LOREKEEP_KEY: adminKey };
    return await use({
      url,
      adminKey,
      command: async (...words) => (await promisify(execFile)(binary, words, { env: clientEnv, maxBuffer: 64 << 20 })).stdout,
      folder: (files) => writeFolder(home, files),
      post: (path, operation, headers) => post(url + path, operation, headers),
    });
  } finally {
    child.kill();
    await closed;
    await rm(home, { recursive: true, force: true });
  }
}

function announcedUrl(greeting: Readable): Promise<string> {
  return new Promise((resolve, reject) => {
    let text = "";
    const fail = (why: string) => {
      reject(new Error(`the server ${why}:\n${text}`));
    };
    setTimeout(fail, startDeadlineMs, "did not start in time").unref();
    greeting.once("end", () => {
      fail("stopped");
    });
    greeting.setEncoding("utf8").on("data", (chunk: string) => {
      text = (text + chunk).slice(-16_384);
      const url = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(text)?.[0];
      if (url !== undefined) resolve(url);
    });
  });
}

async function writeFolder(home: string, files: Record<string, string>): Promise<string> {
  const folder = await mkdtemp(join(home, "files-"));
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  return folder;
}

async function post(url: string, operation: Operation, headers?: Record<string, string>): Promise<FormattedExecutionResult> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(operation),
  });
  return (await response.json()) as FormattedExecutionResult;
}
