// Sets up, builds and serves a throwaway copy of the app, which has no key or data of yours.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { copyApp, environmentFor } from "./copy";

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

const port = Number(process.env.E2E_PORT || 3100);
if (!Number.isInteger(port) || port < 1 || port > 65535) fail("E2E_PORT must be a port number.");

// Held until the build is done, so that a second run cannot empty the folder under this one.
const claim = createServer((socket) => socket.destroy()).listen(port, "localhost");
await once(claim, "listening").catch(() =>
  fail(`Port ${port} is taken. Stop what is using it, or set E2E_PORT to another.`),
);

const root = process.cwd();
const copy = join(root, ".data", "e2e", String(port));
copyApp(root, copy);

const options = { cwd: copy, env: environmentFor(root, port), stdio: "inherit" } as const;
const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));
for (const name of ["setup", "build"]) {
  // Not through the package manager, which might install into the node_modules that both share.
  const { status } = spawnSync(scripts[name], { ...options, shell: true });
  if (status !== 0) fail(`The ${name} script failed in ${copy}.`);
}

await once(claim.close(), "close");
const next = join(root, "node_modules/next/dist/bin/next");
const server = spawn(process.execPath, [next, "start", "--hostname", "localhost"], options);
for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => server.kill(signal));
server.on("exit", (status) => process.exit(status ?? 0));
