import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { generateDrizzleJson, generateMigration } from "drizzle-kit/api";
import { sql } from "drizzle-orm";
import { afterAll, beforeAll } from "vitest";
import * as schema from "@/generated/schema";
import { closeDb, getDb } from "./index";

/**
 * Points getDb() at a throwaway database with the current schema, for the rest of a test file.
 * Creating one takes seconds, so tests in a file share it and each makes its own rows.
 */
export function setUpTestDatabase(): void {
  let folder: string;

  beforeAll(async () => {
    folder = mkdtempSync(path.join(tmpdir(), "db-"));
    process.env.DATABASE_URL = `pglite:${folder}`;
    const tables = await generateMigration(generateDrizzleJson({}), generateDrizzleJson(schema));
    await getDb().transaction(async (tx) => {
      for (const statement of tables) await tx.execute(sql.raw(statement));
    });
  }, 120_000);

  afterAll(async () => {
    await closeDb();
    rmSync(folder, { recursive: true, force: true });
  }, 60_000);
}
