import type { ClientBase } from "pg";
import PgBoss from "pg-boss";

/** All jobs share one queue, so a new kind of job needs no migration. */
export const QUEUE = "jobs";

function bossOn(client: ClientBase): PgBoss {
  const db = { executeSql: (text: string, values: unknown[]) => client.query(text, values) };
  // Without these two it starts no timer, so there is nothing to stop.
  return new PgBoss({ db, supervise: false, schedule: false });
}

/**
 * Creates or upgrades pg-boss's tables at each migration. They have a schema of their own, which
 * drizzle-kit does not compare and on which no other role is granted anything.
 */
export async function installJobTables(client: ClientBase): Promise<void> {
  await bossOn(client).start();
}

/** A step of its own, because pg-boss commits after making its tables, which ends that step's turn. */
export async function installJobQueue(client: ClientBase): Promise<void> {
  await bossOn(client).createQueue(QUEUE);
  // pg-boss's own schedules need its timers, and skip a tick that falls while nothing runs.
  await client.query(
    "create table if not exists pgboss.recurring (id text primary key, next_at timestamptz not null)",
  );
}
