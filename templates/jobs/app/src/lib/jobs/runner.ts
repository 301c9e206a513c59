import "server-only";
import type { Worker } from "./worker";

const runners = ["server", "worker", "serverless"] as const;

/** There is no default: on a serverless host, "server" would leave jobs waiting without a word. */
export function jobsRunner(): (typeof runners)[number] {
  const runner = runners.find((name) => name === process.env.JOBS_RUNNER?.trim());
  if (!runner) throw new Error(`JOBS_RUNNER must be one of ${runners.join(", ")}.`);
  if (runner === "server" && (process.env.VERCEL || process.env.VERCEL_ENV)) {
    throw new Error("Vercel pauses a server between requests. Set JOBS_RUNNER=serverless.");
  }
  if (runner === "serverless" && !process.env.CRON_SECRET?.trim()) {
    throw new Error("CRON_SECRET must be set with JOBS_RUNNER=serverless, for calls to /api/jobs.");
  }
  return runner;
}

/** Next evaluates a module once per bundle. They all share the server's one worker. */
export const shared = globalThis as { jobWorker?: Worker };

export function checkJobsRunner(): void {
  jobsRunner();
}
