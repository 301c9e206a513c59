import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { migrationSteps } from "@/generated/migration-steps";
import * as schema from "@/generated/schema";
import { withClient } from "@/lib/db/connection";
import { targetFrom } from "@/lib/db/target";
import { project } from "@/lib/project";
import { explainError } from "./explain-error";
import { applyMigrations, migrationsFolder, readJournal } from "./migrations";
import { compareSchemas, type Snapshot, snapshotOf } from "./schema-change";

/** Writes a migration if the schema has only grown, then migrates the embedded database. */
export async function setUpDatabase(): Promise<void> {
  try {
    const target = targetFrom("DATABASE_URL");
    const written = await writeMigration();
    if (target.kind === "embedded") await migrateEmbedded(target.folder);
    else if (written) console.log(`To apply it to your database: ${project.run} db:migrate`);
  } catch (error) {
    throw new Error(explainError(error));
  }
}

async function writeMigration(): Promise<boolean> {
  const count = readJournal().length;
  const change = await compareSchemas(latestSnapshot(), snapshotOf(schema));
  if (change.kind === "none") return false;
  if (change.kind === "needs-review") {
    console.warn(
      [
        "No migration was written, because the schema changed in a way that can lose data or fail:",
        ...change.reasons.map((reason) => `  ${reason}`),
        `If you mean it, run \`${project.run} db:generate\`, read the SQL, then \`${project.run} db:migrate\`.`,
      ].join("\n"),
    );
    return false;
  }
  const kit = path.dirname(createRequire(import.meta.url).resolve("drizzle-kit"));
  const run = spawnSync(
    process.execPath,
    [path.join(kit, "bin.cjs"), "generate", "--name", count === 0 ? "initial" : change.name],
    { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"], timeout: 120_000 },
  );
  // drizzle-kit exits with 0 when it fails, so the journal is the evidence.
  const entry = readJournal()[count];
  if (!entry) throw new Error(`drizzle-kit wrote no migration:\n${run.stdout}${run.stderr}`);
  console.log(`Wrote ${migrationsFolder}/${entry.tag}.sql`);
  return true;
}

function latestSnapshot(): Snapshot {
  const meta = `${migrationsFolder}/meta`;
  const files = existsSync(meta) ? readdirSync(meta) : [];
  const latest = files
    .filter((file) => file.endsWith("_snapshot.json"))
    .sort()
    .at(-1);
  return latest ? JSON.parse(readFileSync(`${meta}/${latest}`, "utf8")) : snapshotOf({});
}

async function migrateEmbedded(folder: string): Promise<void> {
  // Opening the database takes a second or two, which `dev` should not pay on every start.
  const stamp = `${folder}/migrated`;
  const wanted = JSON.stringify([...readJournal(), ...migrationSteps.map(({ run }) => run.name)]);
  const known = existsSync(stamp) && existsSync(`${folder}/data`);
  if (known && readFileSync(stamp, "utf8") === wanted) return;
  const applied = await withClient({ kind: "embedded", folder }, async (client) => {
    const names = await applyMigrations(client);
    writeFileSync(stamp, wanted);
    return names;
  });
  if (applied.length > 0) console.log(`Applied ${applied.join(", ")} to the embedded database`);
}
