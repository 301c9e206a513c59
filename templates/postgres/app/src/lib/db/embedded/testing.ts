import fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { withClient } from "../connection";
import { dialOwner, takeLock } from "./lock";

const cache = path.resolve("node_modules/.cache/pglite");

/** A new folder with an empty embedded database. It is a copy, since creating one takes seconds. */
export async function emptyDatabaseFolder(): Promise<string> {
  // V8 would spend longer optimising PGlite's WebAssembly than a test file spends running it.
  setFlagsFromString("--liftoff-only");
  const original = `${cache}/${pgliteVersion()}`;
  while (!fs.existsSync(original)) await createOrWait(original);
  const folder = fs.mkdtempSync(path.join(tmpdir(), "db-"));
  fs.cpSync(original, `${folder}/data`, { recursive: true });
  return folder;
}

/** Test files start side by side. One of them creates it, and names it only once it is complete. */
async function createOrWait(original: string): Promise<void> {
  (await dialOwner(cache))?.destroy();
  const lock = await takeLock(cache, (socket) => socket.destroy());
  if (!lock) return sleep(50);
  const folder = `${cache}/new`;
  try {
    if (fs.existsSync(original)) return;
    fs.rmSync(folder, { recursive: true, force: true });
    await withClient({ kind: "embedded", folder }, async (client) => {
      // These are two thirds of the files, and only `create database` needs them.
      for (const name of ["template0", "template1"]) {
        await client.query(`alter database ${name} is_template false`);
        await client.query(`drop database ${name}`);
      }
    });
    fs.renameSync(`${folder}/data`, original);
  } finally {
    lock.release();
  }
}

function pgliteVersion(): string {
  const entry = createRequire(import.meta.url).resolve("@electric-sql/pglite");
  return JSON.parse(fs.readFileSync(path.join(entry, "../../package.json"), "utf8")).version;
}
