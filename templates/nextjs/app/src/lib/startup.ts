import "server-only";
import { hostEnv } from "@/generated/host-env";
import { runServerInit } from "@/generated/server-init";
import { recordPeerAddresses } from "./client-address";
import { isDeployed } from "./env";
import { project } from "./project";

/** Runs once in each Node.js server, before its first request. */
export async function startServer(): Promise<void> {
  recordPeerAddresses();
  for (const fillIn of hostEnv) fillIn();
  const building = process.env.NEXT_PHASE === "phase-production-build";
  // The condition is spelt out around the import, so that `dev` does not compile every battery's checks.
  if (process.env.NODE_ENV === "production") {
    if (!building) await checkEnvironment(await import("./env-problems"));
  }
  await runServerInit();
}

async function checkEnvironment(checks: typeof import("./env-problems")): Promise<void> {
  const { envProblems, listProblems } = checks;
  const problems = await envProblems(isDeployed());
  if (problems.some((problem) => problem.stopsServer)) {
    console.error(
      `The server cannot start:\n${listProblems(problems)}\n` +
        `Set these on your host (see docs/onboard.md). Locally, run \`${project.run} setup\`.`,
    );
    // After a throw, Next would keep the port open and answer every request with a 500.
    process.exit(1);
  }
  if (problems.length > 0) console.warn(`This would fail preflight:\n${listProblems(problems)}`);
}
