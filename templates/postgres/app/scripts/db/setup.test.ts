import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { setUpDatabase } from "./setup";
import type { syncDatabase } from "./sync";

const sync = vi.hoisted(() => vi.fn<typeof syncDatabase>());
vi.mock("tsx/cjs/api", () => ({ require: () => ({ syncDatabase: sync }) }));

const home = process.cwd();
let project: string;

function write(file: string, content = ""): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

/** Runs the step, and tells whether it went on to compare the schema and the database. */
async function didWork(): Promise<boolean> {
  sync.mockClear();
  await setUpDatabase();
  return sync.mock.calls.length > 0;
}

beforeEach(async () => {
  project = fs.mkdtempSync(path.join(tmpdir(), "setup-"));
  process.chdir(project);
  vi.stubEnv("DATABASE_URL", "pglite:db");
  write("src/generated/schema.ts", 'export * from "../tables";');
  write("src/generated/migration-steps.ts");
  write("src/tables.ts", "export const name = process.env.TABLE_PREFIX;");
  write("drizzle/0000_initial.sql");
  write("db/data/migrated");
  expect([await didWork(), await didWork()]).toEqual([true, false]);
});

afterEach(() => {
  process.chdir(home);
  fs.rmSync(project, { recursive: true });
});

describe("setup skips the database only while nothing has changed", () => {
  it.each<[string, () => unknown]>([
    ["a file that the schema imports", () => write("src/tables.ts", "export const other = 1;")],
    ["a key that the schema reads", () => vi.stubEnv("TABLE_PREFIX", "app_")],
    ["another branch's migration", () => write("drizzle/0001_more.sql")],
    ["a deleted migration", () => fs.rmSync("drizzle/0000_initial.sql")],
    ["drizzle-kit's settings", () => write("drizzle.config.ts")],
    ["another database", () => vi.stubEnv("DATABASE_URL", "pglite:other")],
    ["a deleted data folder", () => fs.rmSync("db/data", { recursive: true })],
  ])("notices %s", async (_, change) => {
    change();
    expect([await didWork(), await didWork()]).toEqual([true, false]);
  });

  it("never skips a schema that comes from another package of the workspace", async () => {
    write("packages/tables/index.js");
    fs.symlinkSync(path.resolve("packages/tables"), "node_modules/tables", "junction");
    write("src/tables.ts", 'export * from "tables";');
    expect([await didWork(), await didWork()]).toEqual([true, true]);
  });

  it("goes on after a failure or a warning", async () => {
    write("drizzle/0001_more.sql");
    sync.mockRejectedValueOnce(new Error("syntax error"));
    await expect(didWork()).rejects.toThrow("syntax error");
    const printed = vi.spyOn(console, "warn").mockImplementation(() => {});
    sync.mockImplementationOnce(async (_, warn) => warn("left for a person"));
    expect([await didWork(), await didWork(), await didWork()]).toEqual([true, true, false]);
    printed.mockRestore();
  });
});
