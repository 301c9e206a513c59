import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { PGlite } from "@electric-sql/pglite";

/** Opens the database in a folder whose lock this process holds, and creates it if there is none. */
export async function openFiles(folder: string): Promise<PGlite> {
  const { PGlite } = await import("@electric-sql/pglite");
  const data = `${folder}/data`;
  // A process that is killed while it creates the files leaves half of them, and this marker.
  const unfinished = `${folder}/creating`;
  if (fs.existsSync(unfinished)) fs.rmSync(data, { recursive: true, force: true });
  const isNew = !fs.existsSync(data);
  if (isNew) fs.writeFileSync(unfinished, "");
  const empty = isNew ? await readEmptyDatabase() : undefined;
  const pglite = await PGlite.create(data, {
    loadDataDir: empty,
    // Sized for one developer. Clearing the default 128 MB and 16 MB is a quarter of the first open.
    initDbStartParams: ["-c", "shared_buffers=16MB", "--wal-segsize=1"],
    // After a crash recovery this timer repeats for ever, and would keep a script from ending.
    startParams: [...PGlite.defaultStartParams, "-c", "log_startup_progress_interval=0"],
  });
  if (isNew && !empty) await keepEmptyDatabase(pglite);
  fs.rmSync(unfinished, { force: true });
  return pglite;
}

/**
 * Creating a database takes seconds, and gives the same files in every project, clone and test. So
 * the first one is kept in the user's cache, before it has any table. It can be deleted at any time.
 */
function cacheFile(): string {
  const entry = createRequire(`${process.cwd()}/`).resolve("@electric-sql/pglite");
  const manifest = path.join(/* turbopackIgnore: true */ entry, "../../package.json");
  const { version } = JSON.parse(fs.readFileSync(manifest, "utf8"));
  const cache = process.env.XDG_CACHE_HOME || `${homedir()}/.cache`;
  return path.join(/* turbopackIgnore: true */ cache, `loadout/pglite/empty-${version}.tar.gz`);
}

async function readEmptyDatabase(): Promise<Blob | undefined> {
  try {
    return new Blob([await promisify(gunzip)(fs.readFileSync(cacheFile()))]);
  } catch {
    // It is missing, or fails its checksum, and is made again.
    return undefined;
  }
}

async function keepEmptyDatabase(pglite: PGlite): Promise<void> {
  // These are two thirds of the files, and only `create database` needs them.
  for (const name of ["template0", "template1"]) {
    await pglite.exec(`alter database ${name} is_template false`);
    await pglite.exec(`drop database ${name}`);
  }
  await pglite.exec("checkpoint");
  const dump = await pglite.dumpDataDir("none");
  const packed = await promisify(gzip)(await dump.arrayBuffer(), { level: 1 });
  try {
    const file = cacheFile();
    // Others may be reading or writing it now, so it gets its name only once it is complete.
    const partial = `${file}.${randomBytes(8).toString("hex")}`;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(partial, packed);
    fs.renameSync(partial, file);
  } catch {
    // A sandbox may forbid writing outside the project. The next database is then slower to create.
  }
}
