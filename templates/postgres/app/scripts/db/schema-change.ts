import { createRequire } from "node:module";

// Required, because tsx takes several times as long to import this 3 MB file, before every `dev`.
const kit: typeof import("drizzle-kit/api") = createRequire(import.meta.url)("drizzle-kit/api");

type Named = Record<string, unknown>;
type Table = { columns: Named; policies?: Named };
const groups = ["schemas", "enums", "sequences", "roles", "policies", "views"] as const;

/** The parts of a drizzle-kit snapshot that are read here. */
export type Snapshot = { tables: Record<string, Table> } & {
  [group in (typeof groups)[number]]?: Named;
};

export type SchemaChange =
  | { kind: "none" }
  | { kind: "growth"; name: string; statements: string[] }
  | { kind: "needs-review"; reasons: string[] };

const additive =
  /^(CREATE |ALTER TYPE \S+ ADD VALUE |ALTER TABLE \S+ ADD (COLUMN|CONSTRAINT) |ALTER TABLE \S+ ENABLE ROW LEVEL)/;

export function snapshotOf(schema: Record<string, unknown>): Snapshot {
  return kit.generateDrizzleJson(schema);
}

/** Whether the step from one snapshot to the next only adds things. It never prompts. */
export async function compareSchemas(before: Snapshot, after: Snapshot): Promise<SchemaChange> {
  const had = namesIn(before);
  const has = namesIn(after);
  // This comes first because drizzle-kit asks "renamed or dropped?" when a name is gone.
  const gone = outermost(had.filter((name) => !has.includes(name)));
  if (gone.length > 0) {
    return { kind: "needs-review", reasons: gone.map((name) => `${name} is gone or renamed`) };
  }
  const statements = await kit.generateMigration(before, after);
  if (statements.length === 0) return { kind: "none" };
  const reasons = statements.flatMap((statement) => {
    if (!additive.test(statement)) return [statement];
    return failsOnExistingRows(statement) ? [`${statement} (existing rows have no value)`] : [];
  });
  if (reasons.length > 0) return { kind: "needs-review", reasons };
  const name = nameFor(outermost(has.filter((name) => !had.includes(name))));
  return { kind: "growth", name, statements };
}

/**
 * Puts back the tables and enums that have left the schema, as those of a removed battery do, so
 * that they keep their data and hold up no other change. One that may have been renamed stays out.
 */
export function keepRetired(
  before: Snapshot,
  after: Snapshot,
): { snapshot: Snapshot; retired: string[] } {
  const newTables = Object.values(onlyIn(after.tables, before.tables));
  const tables = Object.entries(onlyIn(before.tables, after.tables)).filter(
    ([, table]) => !newTables.some((other) => areAlike(other, table)),
  );
  const hasNewEnum = Object.keys(onlyIn(after.enums, before.enums)).length > 0;
  const enums = hasNewEnum ? {} : onlyIn(before.enums, after.enums);
  return {
    snapshot: {
      ...after,
      tables: { ...after.tables, ...Object.fromEntries(tables) },
      enums: { ...after.enums, ...enums },
    },
    retired: [...tables.map(([name]) => name), ...Object.keys(enums)],
  };
}

function onlyIn<T>(one: Record<string, T> = {}, other: Named = {}): Record<string, T> {
  return Object.fromEntries(Object.entries(one).filter(([name]) => !(name in other)));
}

function areAlike(one: Table, other: Table): boolean {
  const names = Object.keys({ ...one.columns, ...other.columns });
  const shared = names.filter((name) => name in one.columns && name in other.columns);
  return shared.length >= names.length * 0.75;
}

function failsOnExistingRows(statement: string): boolean {
  const definition = /^ALTER TABLE \S+ ADD COLUMN "[^"]*"(.*)/s.exec(statement)?.[1] ?? "";
  return / NOT NULL/.test(definition) && !/ DEFAULT | GENERATED |serial\b/.test(definition);
}

function namesIn(snapshot: Snapshot): string[] {
  const inTables = Object.entries(snapshot.tables).flatMap(([name, table]) => [
    `table ${name}`,
    ...Object.keys(table.columns).map((column) => `table ${name}, column ${column}`),
    ...Object.keys(table.policies ?? {}).map((policy) => `table ${name}, policy ${policy}`),
  ]);
  const others = groups.flatMap((group) =>
    Object.keys(snapshot[group] ?? {}).map((name) => `${name} (${group})`),
  );
  return [...inTables, ...others];
}

/** Leaves out the columns of a table that is itself in the list. */
function outermost(names: string[]): string[] {
  return names.filter((name) => !names.some((other) => name.startsWith(`${other}, `)));
}

function nameFor(added: string[]): string {
  const words = added
    .slice(0, 3)
    .join(" ")
    .replace(/\b(table|column|policy) |\bpublic\.|\(\w+\)/g, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  if (!words) return "extend_schema";
  return `add_${words.join("_").slice(0, 60)}${added.length > 3 ? "_and_more" : ""}`;
}
