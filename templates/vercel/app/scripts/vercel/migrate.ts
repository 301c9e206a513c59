// The build's last step: code that does not compile has changed nothing, and a migration that
// fails keeps the new code from going live.
import { withClient } from "@/lib/db/connection";
import { migrationTarget } from "@/lib/db/target";
import { explainError } from "../db/explain-error";
import { applyMigrations } from "../db/migrations";
import { loadBuildEnv } from "./load-env";
import { databaseName, shouldMigrate } from "./migration-plan";
import { productionDatabase } from "./production-database";

try {
  loadBuildEnv();
  const target = migrationTarget();
  if (target.kind !== "server") throw new Error("DATABASE_URL must start with postgres://.");
  const environment = process.env.VERCEL_ENV;
  const name = databaseName(target.url);

  if (shouldMigrate(environment, name, productionDatabase)) {
    console.log(`Migrating the ${environment} database, ${name}`);
    const applied = await withClient(target, (client) => applyMigrations(client));
    console.log(applied.length > 0 ? `Applied ${applied.join(", ")}` : "Nothing to apply");
  } else {
    console.log("Not migrating a preview's database. See scripts/vercel/production-database.ts.");
  }
} catch (error) {
  console.error(explainError(error));
  process.exitCode = 1;
}
