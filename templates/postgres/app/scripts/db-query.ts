import { withClient } from "@/lib/db/connection";
import { describeTarget, queryTarget } from "@/lib/db/target";
import { project } from "@/lib/project";
import { explainError } from "./db/explain-error";
import { queryReadOnly } from "./db/read-only";
import { formatTable } from "./db/table";
import { loadEnv } from "./load-env";

// pnpm passes on the "--" that npm and bun drop.
const [statement, ...rest] = process.argv.slice(2).filter((argument) => argument !== "--");
if (!statement || rest.length > 0) {
  console.error(`Give one statement, in quotes: ${project.run} db:query "select now()"`);
  process.exit(2);
}

try {
  loadEnv();
  const target = queryTarget();
  console.error(`Reading ${describeTarget(target)}`);
  console.log(formatTable(await withClient(target, (client) => queryReadOnly(client, statement))));
} catch (error) {
  console.error(explainError(error));
  process.exitCode = 1;
}
