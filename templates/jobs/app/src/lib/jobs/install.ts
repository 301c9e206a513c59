import type { ClientBase } from "pg";
import PgBoss from "pg-boss";

/** All jobs share one queue, so a new kind of job needs no migration. */
export const QUEUE = "jobs";

/**
 * Creates or upgrades pg-boss's tables at each migration. They have a schema of their own, which
 * drizzle-kit does not compare and on which no other role is granted anything.
 */
export async function installJobQueue(client: ClientBase): Promise<void> {
  const db = { executeSql: (text: string, values: unknown[]) => client.query(text, values) };
  // Without these two it starts no timer, so there is nothing to stop.
  const boss = await new PgBoss({ db, supervise: false, schedule: false }).start();
  await boss.createQueue(QUEUE);
}
