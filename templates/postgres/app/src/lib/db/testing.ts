import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { generateDrizzleJson, generateMigration } from "drizzle-kit/api";
import { afterAll, beforeAll } from "vitest";
import * as schema from "@/generated/schema";
import { withClient } from "./connection";
import { closeDb, getDb } from "./index";
import { withMigrationSteps } from "./migration-steps";
import { targetFrom } from "./target";

type Throwaway = { url: string; remove(): unknown };

/**
 * Points getDb() at a throwaway database with the current schema, for the rest of a test file.
 * Creating one takes seconds, so tests in a file share it and each makes its own rows.
 *
 * It is embedded, unless TEST_DATABASE_URL names a server to create it on. Only a server runs
 * transactions side by side, so only there can a test notice a missing row lock.
 */
export function setUpTestDatabase(): void {
  let database: Throwaway | undefined;

  beforeAll(async () => {
    database = process.env.TEST_DATABASE_URL ? await onServer() : embedded();
    process.env.DATABASE_URL = database.url;
    const tables = await generateMigration(generateDrizzleJson({}), generateDrizzleJson(schema));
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

function embedded(): Throwaway {
  const folder = mkdtempSync(path.join(tmpdir(), "db-"));
  return { url: `pglite:${folder}`, remove: () => rmSync(folder, { recursive: true }) };
}

async function onServer(): Promise<Throwaway> {
  const server = targetFrom("TEST_DATABASE_URL");
  if (server.kind !== "server") throw new Error("TEST_DATABASE_URL must start with postgres://.");
  const run = (statement: string) => withClient(server, (client) => client.query(statement));
  const name = `test_${randomBytes(8).toString("hex")}`;
  await run(`create database ${name}`);
  const url = new URL(server.url);
  url.pathname = name;
  return { url: url.href, remove: () => run(`drop database ${name}`) };
}
