import "server-only";
import { reportServerError } from "@/lib/report-error";
import type { Jobs } from "./define";
import { maintainQueue, takeJob, timeToNextJob } from "./queue";
import { CONCURRENCY, enqueueScheduledOrReport, runJob } from "./run";

const SHORTEST_PAUSE_MS = 250;
const PAUSE_AFTER_ERROR_MS = 10_000;
const MAINTENANCE_MS = 30_000;

export type Worker = {
  /** Replaced in development, so that jobs run the code as it was last saved. */
  jobs: Jobs;
  /** Looks for work now, and again soon in case its transaction has not committed yet. */
  wake(): void;
  /** Takes no more jobs, and resolves when the running ones have ended. */
  stop(): Promise<void>;
};

/**
 * Runs jobs as they fall due. While there are none, the pause between looks doubles up to
 * `longestPauseMs`, which is how long a job that another process adds can go unnoticed.
 */
export function startWorker(jobs: Jobs, longestPauseMs: number): Worker {
  const running = new Set<Promise<void>>();
  let pause = SHORTEST_PAUSE_MS;
  let maintainedAt = 0;
  let schedulesDueAt = 0;
  let stopped = false;
  let interrupt = () => {};

  const worker: Worker = {
    jobs,
    wake() {
      pause = SHORTEST_PAUSE_MS;
      interrupt();
    },
    async stop() {
      stopped = true;
      interrupt();
      await ended;
      await Promise.all(running);
    },
  };

  /** Starts what is due, and returns how long to wait. */
  async function look(): Promise<number> {
    if (Date.now() - maintainedAt > MAINTENANCE_MS) {
      await maintainQueue();
      maintainedAt = Date.now();
    }
    if (Date.now() >= schedulesDueAt) {
      const wait = await enqueueScheduledOrReport(worker.jobs);
      schedulesDueAt = Date.now() + wait;
    }
    const untilSchedules = schedulesDueAt - Date.now();
    return Math.max(SHORTEST_PAUSE_MS, Math.min(await startDueJobs(), untilSchedules));
  }

  async function startDueJobs(): Promise<number> {
    while (running.size < CONCURRENCY && !stopped) {
      const taken = await takeJob();
      if (!taken) return Math.min(pause, await timeToNextJob());
      const attempt = runJob(worker.jobs, taken)
        .catch((error) =>
          reportServerError(error, `The result of job ${taken.id} was not recorded.`),
        )
        .finally(() => {
          running.delete(attempt);
          worker.wake();
        });
      running.add(attempt);
    }
    return longestPauseMs;
  }

  async function loop(): Promise<void> {
    while (!stopped) {
      // Made first, so that a wake during the look is not lost.
      const interrupted = new Promise<void>((resolve) => {
        interrupt = resolve;
      });
      const wait = await look().catch((error) => {
        reportServerError(error, "The job queue could not be read.");
        return PAUSE_AFTER_ERROR_MS;
      });
      pause = Math.min(pause * 2, longestPauseMs);
      const timer = setTimeout(interrupt, wait);
      await interrupted;
      clearTimeout(timer);
    }
  }

  const ended = loop();
  return worker;
}
