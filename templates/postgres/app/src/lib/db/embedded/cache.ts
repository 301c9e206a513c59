// Creating a database takes seconds, and gives the same files in every project, clone and test. So
// the first one is kept in the user's cache, before it has any table. It can be deleted at any time.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";

export function cacheFile(): string {
  const entry = createRequire(`${process.cwd()}/`).resolve("@electric-sql/pglite");
  const manifest = path.join(/* turbopackIgnore: true */ entry, "../../package.json");
  const { version } = JSON.parse(fs.readFileSync(manifest, "utf8"));
  const chosen = process.env.XDG_CACHE_HOME ?? "";
  const cache = path.isAbsolute(chosen) ? chosen : `${homedir()}/.cache`;
  return path.join(/* turbopackIgnore: true */ cache, `loadout/pglite/empty-${version}.tar.gz`);
}

/** The tar file of an empty database, unless it is missing, damaged, or open to another user. */
export async function readCache(): Promise<Blob | undefined> {
  try {
    const file = await fs.promises.open(cacheFile());
    try {
      const { uid, mode } = await file.stat();
      const isShared = process.getuid && (uid !== process.getuid() || (mode & 0o022) !== 0);
      if (isShared) return undefined;
      const tar = await promisify(gunzip)(await file.readFile());
      // Given anything but a tar file, PGlite ends the process with an error that cannot be caught.
      return tar.toString("latin1", 257, 262) === "ustar" ? new Blob([tar]) : undefined;
    } finally {
      await file.close();
    }
  } catch {
    return undefined;
  }
}

export async function writeCache(tar: Blob): Promise<void> {
  const packed = await promisify(gzip)(await tar.arrayBuffer(), { level: 1 });
  try {
    const file = cacheFile();
    // Others may be reading or writing it now, so it gets its name only once it is complete.
    const partial = `${file}.${randomBytes(8).toString("hex")}`;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    try {
      fs.writeFileSync(partial, packed, { mode: 0o600 });
      fs.renameSync(partial, file);
    } finally {
      fs.rmSync(partial, { force: true });
    }
  } catch {
    // A sandbox may forbid writing outside the project. The next database is then slower to create.
  }
}
