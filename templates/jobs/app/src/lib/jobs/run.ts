import "server-only";
import { setTimeout as sleep } from "node:timers/promises";
import { reportServerError } from "@/lib/report-error";
import { findJob, type Jobs } from "./define";
import {
  completeJob,
  failJob,
  maintainQueue,
  type TakenJob,
  takeJob,
  timeToNextRetry,
} from "./queue";
import { enqueueScheduled } from "./schedules";

/** How many jobs one process runs at a time. */
export const CONCURRENCY = 4;
const BUDGET_MS = 120_000;

/** Runs one attempt and records how it ended. It rejects only if that could not be recorded. */
export async function runJob(jobs: Jobs, taken: TakenJob): Promise<void> {
  try {
    await attemptJob(jobs, taken);
  } catch (error) {
    const next = taken.isLast ? "It has no retries left." : "It will be retried.";
    reportServerError(
      error,
      `Job ${taken.name} ${taken.id} failed on attempt ${taken.attempt}. ${next}`,
    );
    await failJob(taken.id, error);
    return;
  }
  await completeJob(taken.id);
}

async function attemptJob(jobs: Jobs, { name, payload, id, attempt }: TakenJob): Promise<void> {
  // An unknown name is retried too: during a deploy, the next release may know it.
  const job = findJob(jobs, name);
  const limit = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const outOfTime = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      const error = new Error(`It took longer than ${job.timeoutSeconds} s.`);
      reject(error);
      limit.abort(error);
    }, job.timeoutSeconds * 1000);
  });
  try {
    const context = { id, attempt, signal: limit.signal };
    await Promise.race([job.run(job.payload.parse(payload), context), outOfTime]);
  } finally {
    clearTimeout(timer);
  }
}

/** As `enqueueScheduled`, but a fault in the schedules does not hold up the jobs that are waiting. */
export function enqueueScheduledOrReport(jobs: Jobs): Promise<number> {
  return enqueueScheduled(jobs).catch((error) => {
    reportServerError(error, "Scheduled jobs were not enqueued.");
    return 60_000;
  });
}

/**
 * Runs jobs until none is due, and returns the number of attempts. It starts none after
 * `budgetMs`, which leaves the last ones time to end before a serverless host stops the function.
 */
export async function runDueJobs(jobs: Jobs, budgetMs = BUDGET_MS): Promise<number> {
  const deadline = Date.now() + budgetMs;
  let attempts = 0;
  async function lane(): Promise<void> {
    while (Date.now() < deadline) {
      const taken = await takeJob();
      if (!taken) return;
      attempts++;
      await runJob(jobs, taken);
    }
  }
  await maintainQueue();
  await enqueueScheduledOrReport(jobs);
  // Every lane ends before an error is passed on, since the caller may be frozen after that.
  for (const result of await Promise.allSettled(Array.from({ length: CONCURRENCY }, lane))) {
    if (result.status === "rejected") throw result.reason;
  }
  return attempts;
}

/** Also stays for retries that fall due within the budget, since the next run may be hours away. */
export async function runWithEarlyRetries(jobs: Jobs): Promise<void> {
  const deadline = Date.now() + BUDGET_MS;
  while ((await runDueJobs(jobs, deadline - Date.now())) > 0) {
    const wait = Math.max(0, await timeToNextRetry()) + 100;
    if (Date.now() + wait >= deadline) return;
    await sleep(wait);
  }
}
