import fs from "node:fs";
import type { PGlite } from "@electric-sql/pglite";
import { readCache, writeCache } from "./cache";

/** Opens the database in a folder whose lock this process holds, and creates it if there is none. */
export async function openFiles(folder: string): Promise<PGlite> {
  const data = `${folder}/data`;
  // A process that is killed while it creates the files leaves half of them, and this marker.
  const unfinished = `${folder}/creating`;
  if (fs.existsSync(data) && !fs.existsSync(unfinished)) return start(data);
  fs.writeFileSync(unfinished, "");
  const pglite = (await copyEmpty(data)) ?? (await createEmpty(data));
  fs.rmSync(unfinished, { force: true });
  return pglite;
}

async function start(data: string, loadDataDir?: Blob): Promise<PGlite> {
  const { PGlite } = await import("@electric-sql/pglite");
  return PGlite.create(data, {
    loadDataDir,
    // Sized for one developer. Clearing the default 128 MB and 16 MB is a quarter of the first open.
    initDbStartParams: ["-c", "shared_buffers=16MB", "--wal-segsize=1"],
    // After a crash recovery this timer repeats for ever, and would keep a script from ending.
    startParams: [...PGlite.defaultStartParams, "-c", "log_startup_progress_interval=0"],
  });
}

/** Undefined if the cache has nothing that opens. */
async function copyEmpty(data: string): Promise<PGlite | undefined> {
  fs.rmSync(data, { recursive: true, force: true });
  const tar = await readCache();
  const { exitCode } = process;
  return (
    tar &&
    start(data, tar).catch(() => {
      // PostgreSQL's failure would otherwise become this process's own.
      process.exitCode = exitCode;
      return undefined;
    })
  );
}

async function createEmpty(data: string): Promise<PGlite> {
  fs.rmSync(data, { recursive: true, force: true });
  const pglite = await start(data);
  // These are two thirds of the files, and only `create database` needs them.
  for (const name of ["template0", "template1"]) {
    await pglite.exec(`alter database ${name} is_template false`);
    await pglite.exec(`drop database ${name}`);
  }
  await pglite.exec("checkpoint");
  await writeCache(await pglite.dumpDataDir("none"));
  return pglite;
}
