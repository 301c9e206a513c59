// For a user who has lost both their authenticator app and their backup codes.
import { closeDb } from "@/lib/db";
import { describeTarget, targetFrom } from "@/lib/db/target";
import { project } from "@/lib/project";
import { resetTwoFactor } from "@/lib/two-factor/store";
import { explainError } from "./db/explain-error";
import { loadEnv } from "./load-env";

// pnpm passes on the "--" that npm and bun drop.
const [email, ...rest] = process.argv.slice(2).filter((argument) => argument !== "--");
if (!email || rest.length > 0) {
  console.error(`Usage: ${project.run} two-factor:reset EMAIL`);
  process.exit(2);
}

try {
  loadEnv();
  console.error(`Using ${describeTarget(targetFrom("DATABASE_URL"))}`);
  await resetTwoFactor(email.trim());
  console.log(`Two-factor authentication is off for ${email}, who is signed out everywhere.`);
} catch (error) {
  console.error(explainError(error));
  process.exitCode = 1;
} finally {
  await closeDb();
}
