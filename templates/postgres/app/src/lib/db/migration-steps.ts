import type pg from "pg";
import { migrationSteps } from "@/generated/migration-steps";

/** Any number would do, as long as every release of the app uses the same one. */
const SCHEMA_LOCK = 7_302_114_509_331;

/**
 * Waits until no other transaction is changing the schema, and keeps others waiting until this one
 * ends. The lock belongs to the transaction, because a pooler gives each one a different session.
 */
export async function lockSchema(client: pg.ClientBase): Promise<void> {
  await client.query(`select pg_advisory_xact_lock(${SCHEMA_LOCK})`);
}

/**
 * Runs a schema change in one transaction, with the steps that batteries add around it. A last
 * step is part of that transaction, so nobody ever sees the change without it.
 */
export async function withMigrationSteps<Result>(
  client: pg.PoolClient,
  change: () => Promise<Result>,
): Promise<Result> {
  for (const step of migrationSteps) {
    // A transaction each, because a step may commit by itself, as pg-boss does.
    if (step.runs === "before") await inTurn(client, () => step.run(client));
  }
  return inTurn(client, async () => {
    const result = await change();
    for (const step of migrationSteps) if (step.runs === "last") await step.run(client);
    return result;
  });
}

async function inTurn<Result>(client: pg.ClientBase, work: () => Promise<Result>): Promise<Result> {
  // At a stricter level it would not see what the process that it waited for has committed.
  await client.query("begin isolation level read committed");
  try {
    await lockSchema(client);
    const result = await work();
    await client.query("commit");
    return result;
  } catch (error) {
    await client.query("rollback").catch(() => {
      // The connection is gone, and the server has rolled back by itself.
    });
    throw error;
  }
}
