import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setFlagsFromString } from "node:v8";

/** A new folder, in which the first connection finds an empty embedded database. */
export async function emptyDatabaseFolder(): Promise<string> {
  // V8 would spend longer optimising PGlite's WebAssembly than a test file spends running it.
  setFlagsFromString("--liftoff-only");
  return mkdtempSync(path.join(tmpdir(), "db-"));
}
