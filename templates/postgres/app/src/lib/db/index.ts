import "server-only";
import { drizzle, type NodePgDatabase } from "drizzle-orm/node-postgres";
import type { Pool } from "pg";
import * as schema from "@/generated/schema";
import { type Connection, connect } from "./connection";
import { targetFrom } from "./target";

export type Database = NodePgDatabase<typeof schema>;
export type Transaction = Parameters<Parameters<Database["transaction"]>[0]>[0];

// Next evaluates this module once per bundle and again on each edit. They all share one pool.
const shared = globalThis as { databaseConnection?: Connection };
let cached: { connection: Connection; db: Database & { $client: Pool } } | undefined;

/** The app's database. Call it inside the function that needs it, never at the top of a module. */
export function getDb(): Database & { $client: Pool } {
  if (process.env.NEXT_PHASE === "phase-production-build") {
    throw new Error(
      "The build must not use the database. In a page, call `await connection()` from " +
        "next/server before getDb(), so that it renders for each request.",
    );
  }
  shared.databaseConnection ??= connect(targetFrom("DATABASE_URL"));
  const connection = shared.databaseConnection;
  if (cached?.connection !== connection) {
    cached = { connection, db: drizzle(connection.pool, { schema }) };
  }
  return cached.db;
}

/** Lets a script or a test end cleanly. A server never needs it. */
export async function closeDb(): Promise<void> {
  const connection = shared.databaseConnection;
  shared.databaseConnection = undefined;
  await connection?.close();
}
