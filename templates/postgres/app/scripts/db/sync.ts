import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { migrationSteps } from "@/generated/migration-steps";
import { withClient } from "@/lib/db/connection";
import type { Target } from "@/lib/db/target";
import { project } from "@/lib/project";
import { applyMigrations, readJournal } from "./migrations";
import { nextMigration, writeMigration } from "./next-migration";

/**
 * Writes a migration if the schema has only grown, then migrates the embedded database. `warn` is
 * told of each change to the schema that is left for a person to decide.
 */
export async function syncDatabase(target: Target, warn: (message: string) => void): Promise<void> {
  const migration = await nextMigration(warn);
  const writing = migration ? writeMigration(migration) : undefined;
  await Promise.all([
    writing,
    target.kind === "embedded" && migrateEmbedded(target.folder, writing),
  ]);
  if (migration && target.kind === "server") {
    console.log(`To apply it to your database: ${project.run} db:migrate`);
  }
}

/** The database opens while drizzle-kit is still `writing`. */
async function migrateEmbedded(folder: string, writing?: Promise<void>): Promise<void> {
  // Opening the database takes a second or two, which `dev` should not pay on every start.
  // The record is among the database's own files, so it goes when they are deleted or replaced.
  const stamp = `${folder}/data/migrated`;
  const wanted = () =>
    JSON.stringify([...readJournal(), ...migrationSteps.map(({ run }) => run.name)]);
  if (!writing && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted()) return;
  // V8 would spend seconds optimising PGlite's WebAssembly for a process that is about to end.
  setFlagsFromString("--liftoff-only");
  const applied = await withClient({ kind: "embedded", folder }, async (client) => {
    await writing;
    const current = wanted();
    const names = await applyMigrations(client);
    writeFileSync(stamp, current);
    return names;
  });
  if (applied.length > 0) console.log(`Applied ${applied.join(", ")} to the embedded database`);
}
