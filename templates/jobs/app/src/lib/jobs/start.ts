import "server-only";
import { targetFrom } from "@/lib/db/target";
import { jobsRunner, shared } from "./runner";

/** Starts the server's own worker, if JOBS_RUNNER asks for one. */
export async function startJobs(): Promise<void> {
  if (process.env.NEXT_PHASE === "phase-production-build" || shared.jobWorker) return;
  let embedded: boolean;
  try {
    if (jobsRunner() !== "server") return;
    embedded = targetFrom("DATABASE_URL").kind === "embedded";
  } catch (error) {
    console.error(`Jobs cannot run. ${error instanceof Error ? error.message : String(error)}`);
    // After a throw, Next would keep the port open and answer every request with a 500.
    if (process.env.NODE_ENV === "production") process.exit(1);
    return;
  }
  const [{ jobs }, { startWorker }] = await Promise.all([
    import("./definitions"),
    import("./worker"),
  ]);
  // `enqueue` wakes this worker, so it need not poll. That lets a hosted database go to sleep.
  shared.jobWorker = startWorker(jobs, embedded ? 2000 : 30 * 60_000);
}
