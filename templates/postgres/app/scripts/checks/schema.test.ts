// The tables and their migrations (.claude/rules/database.md).
// To waive a finding, put a comment on the line above it: // Waive DB-7: reason
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { getTableColumns, getTableName, is } from "drizzle-orm";
import { getTableConfig, type PgColumn, PgTable } from "drizzle-orm/pg-core";
import { expect, test } from "vitest";
import * as schema from "@/generated/schema";
import { project } from "@/lib/project";
import { migrationsFolder, readJournal } from "../db/migrations";
import { unmigratedChanges } from "../db/next-migration";
import { readSources } from "./sources";

const tables = Object.values<unknown>(schema).filter((value) => is(value, PgTable));
const sources = [...readSources()];

/** Describes a fault at `offset` in a file, unless the comment above waives its rule. */
function at(path: string, text: string, offset: number, fault: string): string[] {
  const lines = text.slice(0, offset).split("\n");
  const isWaived = new RegExp(`Waive ${fault.split(":")[0]}: \\S`).test(lines.at(-2) ?? "");
  return isWaived ? [] : [`${path}:${lines.length} ${fault}`];
}

function atColumn(table: string, key: string, fault: string): string[] {
  for (const [path, text] of sources) {
    const start = text.search(new RegExp(`(pgTable|\\.table)\\(\\s*"${table}"`));
    if (start < 0) continue;
    return at(path, text, start + Math.max(0, text.slice(start).search(`\\b${key}:`)), fault);
  }
  return [`${table}.${key} ${fault}`];
}

function isIndexed(table: PgTable, column: PgColumn): boolean {
  const { indexes, primaryKeys, uniqueConstraints } = getTableConfig(table);
  const keys = [...indexes.map(({ config }) => config), ...primaryKeys, ...uniqueConstraints];
  const leads = keys.some(
    ({ columns: [first] }) => first && "name" in first && first.name === column.name,
  );
  return leads || column.primary || column.isUnique;
}

function* faultsOf(table: PgTable, key: string, column: PgColumn): Generator<string> {
  const { foreignKeys, uniqueConstraints, indexes } = getTableConfig(table);
  const references = foreignKeys.filter((foreignKey) =>
    foreignKey.reference().columns.some(({ name }) => name === column.name),
  );
  const reference = references.find((one) => one.reference().columns[0]?.name === column.name);
  const parent = reference && getTableName(reference.reference().foreignTable);
  const type = column.getSQLType();

  if (reference && (reference.onDelete ?? "no action") === "no action") {
    yield parent === "user"
      ? 'AUTH-8: this reference stops an account from being deleted. Use ownerColumn(), or give it onDelete: "cascade" or "set null".'
      : 'DB-7: with no delete rule, deleting the parent row fails. Give the reference onDelete: "cascade", "set null" or "restrict".';
  } else if (key === "userId" && references.length === 0 && "user" in schema) {
    yield "AUTH-8: with no reference to user, these rows outlive the account. Use ownerColumn() from @/lib/auth/owner.";
  } else if (
    key === "teamId" &&
    "team" in schema &&
    !references.some((one) => one.onDelete === "cascade")
  ) {
    yield "TEAM-3: these rows do not go when their team does. Use teamColumn().";
  }
  if (
    "teamId" in table &&
    parent === "user" &&
    key !== "userId" &&
    reference?.onDelete === "cascade"
  ) {
    yield 'TEAM-3: deleting one account would delete rows that belong to the team. Use onDelete: "set null".';
  }
  if (parent === "user" && reference?.onDelete === "restrict") {
    yield 'AUTH-8: this reference stops an account from being deleted. Give it onDelete: "cascade" or "set null".';
  }
  if (reference && "teamId" in reference.reference().foreignTable && !("teamId" in table)) {
    yield "TEAM-3: without a team column of its own, no query on this table can be limited to a team. Add teamId: teamColumn().";
  }
  if (reference && !isIndexed(table, column)) {
    yield "DB-7: PostgreSQL adds no index for a foreign key, so each lookup and each delete of a parent reads the whole table. Add one that starts with this column.";
  }
  if (/^timestamp( ?\(\d\))?$/.test(type)) {
    yield "DB-7: without a time zone, this instant shifts with the server's setting. Add { withTimezone: true }.";
  }
  if (/^(real|double precision)$/.test(type) && /price|amount|cost|balance|fee|total/i.test(key)) {
    yield "DB-7: a floating-point column cannot hold 0.10 exactly. Store money as an integer of minor units.";
  }
  const uniques = [
    ...uniqueConstraints,
    ...indexes.map(({ config }) => config).filter(({ unique }) => unique),
  ];
  const isAlone = uniques.some(
    ({ columns: [only, second] }) => only && !second && "name" in only && only.name === column.name,
  );
  if (
    "teamId" in table &&
    /^(name|title|label|email|number)$/.test(key) &&
    (column.isUnique || isAlone)
  ) {
    yield "TEAM-3: a name that is unique across teams tells one team what another has. Make it unique together with teamId.";
  }
}

test("each column has the right type, delete rule and index", () => {
  const found = tables.flatMap((table) =>
    Object.entries(getTableColumns(table)).flatMap(([key, column]) =>
      [...faultsOf(table, key, column)].flatMap((fault) =>
        atColumn(getTableName(table), key, fault),
      ),
    ),
  );
  expect(found, found.join("\n")).toEqual([]);
});

test("each table is part of the schema", () => {
  const names: string[] = tables.map(getTableName);
  const fault = "DB-1: no migration will create this table. Export it from src/lib/db/schema.ts.";
  const found = sources.flatMap(([path, text]) =>
    [...text.matchAll(/^export const \w+ = pgTable\(\s*"([^"]+)"/gm)]
      .filter(([, name = ""]) => !names.includes(name))
      .flatMap(({ index }) => at(path, text, index, fault)),
  );
  expect(found, found.join("\n")).toEqual([]);
});

// A new project has no migration until its first `setup`.
test.runIf(readJournal().length > 0)("the migrations lead to the schema", async () => {
  const fault = `DB-1: the schema has changed with no migration, so a deployed database will not match the code. Run \`${project.run} setup\`, and commit drizzle/.`;
  expect(await unmigratedChanges(), fault).toEqual([]);
});

const EDITED =
  "DB-2: databases that have run this migration will not run it again, and so differ from new ones. Restore it, and make the change in a new migration.";
const UNSAFE =
  "DB-3: this fails on existing rows, or breaks the release that still runs. Give a new column a default. Drop or rename only what no deployed code uses, and then say so above it: -- Waive DB-3: reason";
const BREAKING =
  /^(ALTER TABLE \S+ (DROP COLUMN|RENAME (COLUMN|TO)|ADD COLUMN (?!.* (DEFAULT|GENERATED) |.*serial\b).* NOT NULL)|DROP TABLE)\b/gim;

const git = (...args: string[]) => spawnSync("git", args, { encoding: "utf8" }).stdout?.trim();

/** The commit where this branch left the main one. Its migrations may have run somewhere. */
const merged = ["origin/HEAD", "main", "master", "HEAD"]
  .map((branch) => git("merge-base", "HEAD", branch))
  .find(Boolean);

const statementsOf = (sql = "") => sql.replace(/--.*/g, "").replace(/\s+/g, " ").trim();

test.runIf(merged)("merged migrations are unchanged, and new ones suit the running release", () => {
  const found = readJournal().flatMap(({ tag }) => {
    const path = `${migrationsFolder}/${tag}.sql`;
    const sql = readFileSync(path, "utf8");
    const before = git("show", `${merged}:./${path}`);
    if (!before)
      return [...sql.matchAll(BREAKING)].flatMap(({ index }) => at(path, sql, index, UNSAFE));
    const isWaived = /Waive DB-2: \S/.test(sql);
    return isWaived || statementsOf(before) === statementsOf(sql) ? [] : [`${path}:1 ${EDITED}`];
  });
  expect(found, found.join("\n")).toEqual([]);
});
