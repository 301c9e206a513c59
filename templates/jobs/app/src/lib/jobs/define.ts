import type { z } from "zod";
import type { EscapedHtml } from "@/lib/html";

/** A payload's `html` has to be escaped when it is enqueued, and so still is when the job runs. */
export type WithEscapedHtml<Payload> = "html" extends keyof Payload
  ? Payload & { html?: EscapedHtml }
  : Payload;

export type JobContext = {
  /** The same for every attempt, so it can serve as an idempotency key. */
  id: string;
  /** Counts from 1. */
  attempt: number;
  /** Aborts when the attempt has run out of time. Pass it to `fetch`. */
  signal: AbortSignal;
};

export type Schedule<Payload = unknown> = {
  /** Five fields: minute, hour, day of the month, month and day of the week. */
  cron: string;
  /** Such as Europe/Paris. UTC if it is left out, whatever the server's own zone is. */
  timeZone?: string;
  /** What each run is given. `{}` if it is left out. */
  payload?: Payload;
};

export type Job<Payload extends z.ZodType = z.ZodType> = {
  /** Checked when the job is enqueued, and again when it runs. It is stored as JSON. */
  payload: Payload;
  /** Also enqueues it at these times. */
  schedule?: Schedule<z.input<Payload>>;
  /** Attempts after the first. */
  retries: number;
  /** The first retry waits between this and twice this. Each further one doubles the wait. */
  retryDelaySeconds: number;
  timeoutSeconds: number;
  /** Throw to have the job retried. It can run more than once, even after it has succeeded. */
  run(payload: WithEscapedHtml<z.output<Payload>>, context: JobContext): Promise<void>;
};

export type Jobs = Readonly<Record<string, Job>>;

export function defineJob<Payload extends z.ZodType>(
  job: Pick<Job<Payload>, "payload" | "run"> &
    Partial<Omit<Job<NoInfer<Payload>>, "payload" | "run">>,
): Job<Payload> {
  // Eight retries outlast an outage of about an hour.
  return { retries: 8, retryDelaySeconds: 10, timeoutSeconds: 60, ...job };
}

/** A name can come from the database or a command line, and "constructor" is not a job. */
export function findJob(jobs: Jobs, name: string): Job {
  const job = Object.hasOwn(jobs, name) ? jobs[name] : undefined;
  if (!job) throw new Error(`There is no job named ${name} in src/lib/jobs/definitions.ts.`);
  return job;
}
