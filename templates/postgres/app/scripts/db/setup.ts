import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { is, Table } from "drizzle-orm";
import { migrationSteps } from "@/generated/migration-steps";
import * as schema from "@/generated/schema";
import { withClient } from "@/lib/db/connection";
import { targetFrom } from "@/lib/db/target";
import { project } from "@/lib/project";
import { explainError } from "./explain-error";
import { applyMigrations, migrationsFolder, readJournal } from "./migrations";
import type { Snapshot } from "./schema-change";

/** Writes a migration if the schema has only grown, then migrates the embedded database. */
export async function setUpDatabase(): Promise<void> {
  try {
    const target = targetFrom("DATABASE_URL");
    const name = await nameOfNextMigration();
    const writing = name ? writeMigration(name) : undefined;
    await Promise.all([
      writing,
      target.kind === "embedded" && migrateEmbedded(target.folder, writing),
    ]);
    if (name && target.kind === "server") {
      console.log(`To apply it to your database: ${project.run} db:migrate`);
    }
  } catch (error) {
    throw new Error(explainError(error));
  }
}

async function nameOfNextMigration(): Promise<string | undefined> {
  const isFirst = readJournal().length === 0;
  const before = latestSnapshot();
  const hasTable = Object.values(schema).some((value) => is(value, Table));
  // With nothing to compare, the first setup does not wait for drizzle-kit to load.
  if (isFirst && !before && hasTable) return "initial";
  const { compareSchemas, snapshotOf } = await import("./schema-change");
  const change = await compareSchemas(before ?? snapshotOf({}), snapshotOf(schema));
  if (change.kind === "none") return undefined;
  if (change.kind === "needs-review") {
    console.warn(
      [
        "No migration was written, because the schema changed in a way that can lose data or fail:",
        ...change.reasons.map((reason) => `  ${reason}`),
        `If you mean it, run \`${project.run} db:generate\`, read the SQL, then \`${project.run} db:migrate\`.`,
      ].join("\n"),
    );
    return undefined;
  }
  return isFirst ? "initial" : change.name;
}

async function writeMigration(name: string): Promise<void> {
  const count = readJournal().length;
  const kit = path.dirname(createRequire(import.meta.url).resolve("drizzle-kit"));
  const args = [path.join(kit, "bin.cjs"), "generate", "--name", name];
  const output = await new Promise<string>((resolve) => {
    const done = (_: unknown, stdout: string, stderr: string) => resolve(stdout + stderr);
    execFile(process.execPath, args, { timeout: 120_000 }, done).stdin?.end();
  });
  // drizzle-kit exits with 0 when it fails, so the journal is the evidence.
  const entry = readJournal()[count];
  if (!entry) throw new Error(`drizzle-kit wrote no migration:\n${output}`);
  console.log(`Wrote ${migrationsFolder}/${entry.tag}.sql`);
}

function latestSnapshot(): Snapshot | undefined {
  const meta = `${migrationsFolder}/meta`;
  const files = existsSync(meta) ? readdirSync(meta) : [];
  const latest = files
    .filter((file) => file.endsWith("_snapshot.json"))
    .sort()
    .at(-1);
  return latest ? JSON.parse(readFileSync(`${meta}/${latest}`, "utf8")) : undefined;
}

/** The database opens while drizzle-kit is still `writing`. */
async function migrateEmbedded(folder: string, writing?: Promise<void>): Promise<void> {
  // Opening the database takes a second or two, which `dev` should not pay on every start.
  const stamp = `${folder}/migrated`;
  const wanted = () =>
    JSON.stringify([...readJournal(), ...migrationSteps.map(({ run }) => run.name)]);
  const known = existsSync(stamp) && existsSync(`${folder}/data`);
  if (!writing && known && readFileSync(stamp, "utf8") === wanted()) return;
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
