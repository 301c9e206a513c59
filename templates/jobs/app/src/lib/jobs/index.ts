import "server-only";
import { setImmediate } from "node:timers/promises";
import { after } from "next/server";
import { z } from "zod";
import type { Transaction } from "@/lib/db";
import { reportServerError } from "@/lib/report-error";
import { allJobs } from "./all";
import { findJob, type WithEscapedHtml } from "./define";
import { addJob } from "./queue";
import { runWithEarlyRetries } from "./run";
import { shared } from "./runner";

const MAX_PAYLOAD_BYTES = 64_000;

type AllJobs = ReturnType<typeof allJobs>;
export type JobName = keyof AllJobs;

type Options = {
  /** Pass it whenever you are in a transaction. The job then exists only if that commits. */
  tx?: Transaction;
  /** The job does not start before this. */
  runAt?: Date;
};

/** Stores a job and returns its id. It does not wait for the job to run. */
export async function enqueue<Name extends JobName>(
  name: Name,
  payload: WithEscapedHtml<z.input<AllJobs[Name]["payload"]>>,
  options: Options = {},
): Promise<string> {
  const job = findJob(allJobs(), name);
  const json = JSON.stringify(payload ?? null);
  if (Buffer.byteLength(json) > MAX_PAYLOAD_BYTES) {
    throw new Error(`The payload for ${name} is over ${MAX_PAYLOAD_BYTES} bytes. Pass an id.`);
  }
  // Checked as the job will see it, so that a Date or a Map fails here and not in the worker.
  const stored: unknown = JSON.parse(json);
  const { error } = job.payload.safeParse(stored);
  if (error) throw new Error(`The payload for ${name} is not valid.\n${z.prettifyError(error)}`);

  const id = await addJob({ name, payload: stored }, job, options);
  runSoon();
  return id;
}

/** The run that `after` callbacks are about to start. A request with many jobs needs only one. */
let starting: Promise<unknown> | undefined;

function runAfterResponse(): Promise<unknown> {
  starting ??= setImmediate().then(() => {
    starting = undefined;
    return runWithEarlyRetries(allJobs()).catch((error) =>
      reportServerError(error, "Jobs did not run after the response. They wait for the next run."),
    );
  });
  return starting;
}

function runSoon(): void {
  if (shared.jobWorker) {
    // The worker was loaded once, at start. This module is loaded again after each edit.
    if (process.env.NODE_ENV === "development") shared.jobWorker.jobs = allJobs();
    shared.jobWorker.wake();
  }
  if (process.env.JOBS_RUNNER?.trim() !== "serverless") return;
  try {
    after(runAfterResponse);
  } catch {
    // `after` throws outside a request, as in a script. The scheduled request takes the job.
  }
}
