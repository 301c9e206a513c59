import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { cacheFile, readCache, writeCache } from "./cache";
import { openFiles } from "./files";
import { emptyDatabaseFolder } from "./testing";

const otherTar = new Blob([execFileSync("tar", ["-cf", "-", "package.json"])]);
let folder: string;

beforeEach(async () => {
  folder = await emptyDatabaseFolder();
  vi.stubEnv("XDG_CACHE_HOME", `${folder}/cache`);
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

/** Makes a database with a table, and returns the id that PostgreSQL gave it at its creation. */
async function newDatabase(name: string): Promise<unknown> {
  fs.mkdirSync(`${folder}/${name}`);
  const pglite = await openFiles(`${folder}/${name}`);
  try {
    await pglite.exec("create table note (body text)");
    return (await pglite.query("select system_identifier::text from pg_control_system()")).rows;
  } finally {
    await pglite.close();
  }
}

describe("the cache of the empty database", () => {
  it("is made again if it does not open, and then copied without the first one's tables", async () => {
    await writeCache(otherTar);
    const first = await newDatabase("first");
    expect(await newDatabase("second")).toEqual(first);
  }, 180_000);

  it("is not read when it is something else, or is cut short", async () => {
    await writeCache(new Blob(["some text"]));
    expect(await readCache()).toBeUndefined();
    await writeCache(otherTar);
    expect((await readCache())?.size).toBe(otherTar.size);
    fs.truncateSync(cacheFile(), fs.statSync(cacheFile()).size - 1);
    expect(await readCache()).toBeUndefined();
  });

  it.runIf(process.getuid)("is not read when another user could have written it", async () => {
    await writeCache(otherTar);
    const { uid } = fs.statSync(cacheFile());
    const asAnother = vi.spyOn(process as { getuid(): number }, "getuid").mockReturnValue(uid + 1);
    expect(await readCache().finally(() => asAnother.mockRestore())).toBeUndefined();
    fs.chmodSync(cacheFile(), 0o666);
    expect(await readCache()).toBeUndefined();
  });

  it("does without a file that cannot be written, and leaves no part of it", async () => {
    fs.mkdirSync(cacheFile(), { recursive: true });
    await writeCache(otherTar);
    expect(await readCache()).toBeUndefined();
    expect(fs.readdirSync(path.dirname(cacheFile()))).toHaveLength(1);
  });
});
