import { withClient } from "@/lib/db/connection";
import { describeTarget, migrationTarget } from "@/lib/db/target";
import { explainError } from "./db/explain-error";
import { applyMigrations } from "./db/migrations";
import { loadEnv } from "./load-env";

try {
  loadEnv();
  const target = migrationTarget();
  console.log(`Migrating ${describeTarget(target)}`);
  const applied = await withClient(target, (client) => applyMigrations(client));
  console.log(applied.length > 0 ? `Applied ${applied.join(", ")}` : "Nothing to apply");
} catch (error) {
  console.error(explainError(error));
  process.exitCode = 1;
}
