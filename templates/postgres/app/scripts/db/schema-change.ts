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
  /^(CREATE |ALTER TYPE \S+ ADD VALUE |ALTER TABLE \S+ ADD (COLUMN|CONSTRAINT) |ALTER TABLE \S+ ENABLE ROW LEVEL|ALTER TABLE \S+ ALTER COLUMN \S+ DROP NOT NULL)/;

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
 * Puts back what left the schema with a battery, so that it keeps its data and holds up no other
 * change. Anything else that has left may have been renamed, and stays out for a person to decide.
 */
export function keepRemoved(
  before: Snapshot,
  after: Snapshot,
  removedNames: readonly string[],
): { snapshot: Snapshot; kept: string[] } {
  const snapshot = { ...after };
  const kept: string[] = [];
  for (const group of ["tables", ...groups] as const) {
    const left = Object.entries(before[group] ?? {}).filter(
      ([name]) => removedNames.includes(name) && !(name in (after[group] ?? {})),
    );
    Object.assign(snapshot, { [group]: { ...after[group], ...Object.fromEntries(left) } });
    kept.push(...left.map(([name]) => name));
  }
  return { snapshot, kept };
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
