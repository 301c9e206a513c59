import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { is, Table } from "drizzle-orm";
import * as schema from "@/generated/schema";
import { project } from "@/lib/project";
import { migrationsFolder, readJournal } from "./migrations";
import type { Snapshot } from "./schema-change";
import { ownersFile, TableOwners } from "./table-owners";

/** `content` is given where drizzle-kit cannot work it out, since it would also drop tables. */
type Migration = { name: string; content?: { statements: string[]; snapshot: Snapshot } };

type Warn = (message: string) => void;

const byHand = `run \`${project.run} db:generate\` in a terminal, read the SQL, then \`${project.run} db:migrate\``;

/** The migration that the schema calls for, if it has only grown. */
export async function nextMigration(warn: Warn): Promise<Migration | undefined> {
  const before = latestSnapshot();
  const owners = new TableOwners(schema.schemaModules);
  const migration = await migrationFrom(before, owners.removedNames(), warn);
  if (before || migration) owners.save({ withMigration: Boolean(migration), before });
  return migration;
}

/** What the schema has that the migrations do not, or the reverse. It writes nothing. */
export async function unmigratedChanges(): Promise<string[]> {
  const { compareSchemas, keepRemoved, snapshotOf } = await import("./schema-change");
  const before = latestSnapshot() ?? snapshotOf({});
  const removed = new TableOwners(schema.schemaModules).removedNames();
  const { snapshot } = keepRemoved(before, snapshotOf(schema), removed);
  const change = await compareSchemas(before, snapshot);
  if (change.kind === "none") return [];
  return change.kind === "growth" ? change.statements : change.reasons;
}

async function migrationFrom(
  latest: Snapshot | undefined,
  removedNames: string[],
  warn: Warn,
): Promise<Migration | undefined> {
  const isFirst = readJournal().length === 0;
  const hasTable = Object.values(schema).some((value) => is(value, Table));
  // With nothing to compare, the first setup does not wait for drizzle-kit to load.
  if (isFirst && !latest && hasTable) return { name: "initial" };

  const { compareSchemas, keepRemoved, snapshotOf } = await import("./schema-change");
  const before = latest ?? snapshotOf({});
  const { snapshot, kept } = keepRemoved(before, snapshotOf(schema), removedNames);
  if (kept.length > 0) {
    warn(`No longer in the schema, and kept with their data: ${kept.join(", ")}`);
    warn(`To drop them, ${byHand}.`);
  }
  const change = await compareSchemas(before, snapshot);
  if (change.kind === "none") return undefined;
  if (change.kind === "needs-review") {
    const lostTables = Object.keys(before.tables).filter((name) => !(name in snapshot.tables));
    warn(explainReview(change.reasons, lostTables, kept));
    return undefined;
  }
  const content = kept.length > 0 ? { statements: change.statements, snapshot } : undefined;
  return { name: isFirst ? "initial" : change.name, content };
}

function explainReview(reasons: string[], lostTables: string[], kept: string[]): string {
  const lines = [
    "No migration was written, because the schema changed in a way that can lose data or fail:",
    ...reasons.map((reason) => `  ${reason}`),
    `Anything that was added waits too. If you mean it, ${byHand}.`,
  ];
  if (kept.length > 0) lines.push(`That migration will also drop ${kept.join(", ")}.`);
  if (lostTables.length > 0) {
    lines.push(
      `To keep a table that the code no longer uses, list it under "kept" in ${ownersFile}, ` +
        `as in "kept": ${JSON.stringify(lostTables)}.`,
    );
  }
  return lines.join("\n");
}

export async function writeMigration({ name, content }: Migration): Promise<void> {
  const count = readJournal().length;
  const kit = path.dirname(createRequire(import.meta.url).resolve("drizzle-kit"));
  const args = [path.join(kit, "bin.cjs"), "generate", "--name", name];
  if (content) args.push("--custom");
  const output = await new Promise<string>((resolve) => {
    const done = (_: unknown, stdout: string, stderr: string) => resolve(stdout + stderr);
    execFile(process.execPath, args, { timeout: 120_000 }, done).stdin?.end();
  });
  // drizzle-kit exits with 0 when it fails, so the journal is the evidence.
  const entry = readJournal()[count];
  const snapshotFile = latestSnapshotFile();
  if (!entry || !snapshotFile) throw new Error(`drizzle-kit wrote no migration:\n${output}`);
  const sqlFile = `${migrationsFolder}/${entry.tag}.sql`;
  if (content) {
    // A custom migration starts empty, with a copy of the last snapshot under new ids.
    const { id, prevId } = JSON.parse(readFileSync(snapshotFile, "utf8"));
    writeFileSync(sqlFile, content.statements.join("--> statement-breakpoint\n"));
    writeFileSync(snapshotFile, JSON.stringify({ ...content.snapshot, id, prevId }, null, 2));
  }
  console.log(`Wrote ${sqlFile}`);
}

function latestSnapshot(): Snapshot | undefined {
  const file = latestSnapshotFile();
  return file ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

function latestSnapshotFile(): string | undefined {
  const meta = `${migrationsFolder}/meta`;
  const files = existsSync(meta) ? readdirSync(meta) : [];
  const latest = files
    .filter((file) => file.endsWith("_snapshot.json"))
    .sort()
    .at(-1);
  return latest && `${meta}/${latest}`;
}
