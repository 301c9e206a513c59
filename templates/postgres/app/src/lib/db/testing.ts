import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { afterAll, beforeAll } from "vitest";
import * as schema from "@/generated/schema";
import { withClient } from "./connection";
import { emptyDatabaseFolder } from "./embedded/testing";
import { closeDb, getDb } from "./index";
import { withMigrationSteps } from "./migration-steps";
import { type Target, targetFrom } from "./target";

/**
 * Whether test databases are made on the server that TEST_DATABASE_URL names. Only a server runs
 * transactions side by side, so a test of a race or of the pool says `it.runIf(onPostgres)`.
 */
export const onPostgres = Boolean(process.env.TEST_DATABASE_URL);

/** Whether TEST_POOLER_URL names a transaction pooler, such as PgBouncer, in front of that server. */
export const hasPooler = onPostgres && Boolean(process.env.TEST_POOLER_URL);

export type TestDatabaseOptions = { throughPooler?: boolean };
export type TestDatabase = { url: string; target: Target; remove(): Promise<unknown> };

/**
 * Points getDb() at a throwaway database with the current schema, for the rest of a test file or
 * `describe` block. Its tests share the database, so each makes its own rows.
 */
export function setUpTestDatabase(options: TestDatabaseOptions = {}): void {
  let database: TestDatabase | undefined;

  beforeAll(async () => {
    database = await createEmptyDatabase(options);
    process.env.DATABASE_URL = database.url;
    const tables = await statementsThatCreateTables();
    const client = await getDb().$client.connect();
    try {
      await withMigrationSteps(client, async () => {
        for (const statement of tables) await client.query(statement);
      });
    } finally {
      client.release();
    }
  }, 120_000);

  afterAll(async () => {
    await closeDb();
    await database?.remove();
  }, 60_000);
}

function statementsThatCreateTables(): Promise<string[]> {
  // An import takes four times as long, in every test file.
  const kit: typeof import("drizzle-kit/api") = createRequire(import.meta.url)("drizzle-kit/api");
  return kit.generateMigration(kit.generateDrizzleJson({}), kit.generateDrizzleJson(schema));
}

/** A database with no tables: on the test server if there is one, and otherwise embedded. */
export async function createEmptyDatabase({
  throughPooler = false,
}: TestDatabaseOptions = {}): Promise<TestDatabase> {
  if (!onPostgres) {
    const folder = await emptyDatabaseFolder();
    return {
      url: `pglite:${folder}`,
      target: { kind: "embedded", folder },
      remove: async () => rmSync(folder, { recursive: true }),
    };
  }
  const name = `test_${randomBytes(8).toString("hex")}`;
  const url = serverUrl(throughPooler ? "TEST_POOLER_URL" : "TEST_DATABASE_URL");
  url.pathname = name;
  await runOnTestServer(`create database ${name}`);
  // A pooler keeps its connections to the database after the test has closed its own.
  return {
    url: url.href,
    target: { kind: "server", url },
    remove: () => runOnTestServer(`drop database ${name} with (force)`),
  };
}

/** Runs a statement outside any test database, with the login of TEST_DATABASE_URL. */
export function runOnTestServer(statement: string) {
  const url = serverUrl("TEST_DATABASE_URL");
  return withClient({ kind: "server", url }, (client) => client.query(statement));
}

function serverUrl(key: string): URL {
  const target = targetFrom(key);
  if (target.kind !== "server") throw new Error(`${key} must start with postgres://.`);
  return target.url;
}
