import { drizzle } from "drizzle-orm/node-postgres";
import type pg from "pg";
import { migrationSteps } from "@/generated/migration-steps";

/**
 * Runs a schema change in one transaction, with the steps that batteries add around it. A last
 * step is part of that transaction, so nobody ever sees the change without it.
 */
export async function withMigrationSteps(
  client: pg.PoolClient,
  change: () => Promise<void>,
): Promise<void> {
  for (const step of migrationSteps) if (step.runs === "before") await step.run(client);
  await drizzle(client).transaction(async () => {
    await change();
    for (const step of migrationSteps) if (step.runs === "last") await step.run(client);
  });
}
