import { sql } from "drizzle-orm";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { z } from "zod";
import { GET } from "@/app/api/jobs/route";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { defineJob, type Schedule } from "./define";
import { jobs } from "./definitions";
import { enqueue } from "./index";
import { countJobs, failingJobs, retryJob, takeJob, timeToNextJob } from "./queue";
import { runDueJobs } from "./run";
import { jobsRunner, shared } from "./runner";
import { enqueueScheduled, listSchedules, nextTick, schedulesOf } from "./schedules";
import { startJobs } from "./start";
import { startWorker } from "./worker";

const fake = vi.hoisted(() => ({ run: vi.fn(), after: vi.fn(), report: vi.fn() }));
vi.mock("@/lib/report-error", () => ({ reportServerError: fake.report }));
vi.mock("next/server", async (original) => ({ ...(await original<object>()), after: fake.after }));
// Its own jobs, so that editing the real ones does not break these tests.
vi.mock("./definitions", async () => {
  const [{ z }, { defineJob }] = await Promise.all([import("zod"), import("./define")]);
  const job = { payload: z.object({ text: z.string() }), run: fake.run };
  return {
    jobs: {
      test: defineJob({ ...job, retries: 2, retryDelaySeconds: 100 }),
      quick: defineJob({ ...job, retryDelaySeconds: 1, timeoutSeconds: 1 }),
      dated: defineJob({ ...job, payload: z.date() }),
    },
  };
});

type Options = Parameters<typeof enqueue>[2];
const untyped = enqueue as (name: string, payload: unknown, options?: Options) => Promise<string>;
const add = (options?: Options) => untyped("test", { text: "hello" }, options);
const states = async () => (await countJobs()).map(({ state, count }) => `${count} ${state}`);

async function pass(time: string) {
  await getDb().execute(sql`update pgboss.job set start_after = start_after - ${time}::interval,
    started_on = started_on - ${time}::interval, completed_on = completed_on - ${time}::interval,
    keep_until = keep_until - ${time}::interval`);
}

setUpTestDatabase();

beforeEach(async () => {
  vi.resetAllMocks();
  vi.stubEnv("JOBS_RUNNER", "server");
  await getDb().execute(sql`delete from pgboss.job`);
  await getDb().execute(sql`delete from pgboss.recurring`);
});

afterEach(async () => {
  await shared.jobWorker?.stop();
  shared.jobWorker = undefined;
  vi.restoreAllMocks();
});

it("retries a failing job after growing delays, until it succeeds", async () => {
  fake.run.mockRejectedValueOnce(new Error("down")).mockRejectedValueOnce(new Error("down"));
  const id = await add();
  for (const least of [100_000, 200_000]) {
    expect(await runDueJobs(jobs)).toBe(1);
    expect(await timeToNextJob()).toBeGreaterThan(least - 10_000);
    expect(await timeToNextJob()).toBeLessThan(2 * least);
    await pass("10 minutes");
  }
  await runDueJobs(jobs);
  expect(fake.run.mock.calls).toMatchObject(
    [1, 2, 3].map((attempt) => [{ text: "hello" }, { id, attempt }]),
  );
  expect(await states()).toEqual(["1 completed"]);
  expect(await retryJob(id)).toBe(false);
});

it("keeps a job that has no retries left, with its error, until somebody retries it", async () => {
  fake.run.mockRejectedValue(new Error("still\0down"));
  const id = await add();
  for (let i = 0; i < 5; i++) {
    await runDueJobs(jobs);
    await pass("5 days");
  }
  expect(await failingJobs()).toEqual([
    { id, name: "test", state: "failed", attempts: 3, error: "still down" },
  ]);

  fake.run.mockResolvedValue(undefined);
  expect(await retryJob(id)).toBe(true);
  await runDueJobs(jobs);
  expect(await states()).toEqual(["1 completed"]);
});

it("reports a failed attempt, without its payload", async () => {
  const error = new Error("down");
  fake.run.mockRejectedValue(error);
  const id = await add();
  await runDueJobs(jobs);
  expect(fake.report.mock.calls).toEqual([
    [error, `Job test ${id} failed on attempt 1. It will be retried.`],
  ]);
});

it("retries a job whose process died, but not while it may still be running", async () => {
  await add();
  await takeJob();
  expect(await runDueJobs(jobs)).toBe(0);
  await pass("2 minutes");
  await runDueJobs(jobs);
  await pass("10 minutes");
  await runDueJobs(jobs);
  expect(fake.run.mock.calls).toMatchObject([[{}, { attempt: 2 }]]);
});

it("aborts an attempt that takes too long", async () => {
  fake.run.mockReturnValue(new Promise(() => {}));
  await untyped("quick", { text: "" });
  await runDueJobs(jobs, 900);
  expect(fake.run.mock.calls[0]?.[1].signal.aborted).toBe(true);
  expect(await failingJobs()).toMatchObject([{ error: "It took longer than 1 s." }]);
});

it("keeps a job that this release does not know", async () => {
  await add();
  await runDueJobs({});
  expect(await states()).toEqual(["1 retry"]);
});

it("stores a job only if its transaction commits, and holds it until its time", async () => {
  const rolledBack = getDb().transaction(async (tx) => {
    await add({ tx });
    tx.rollback();
  });
  await expect(rolledBack).rejects.toThrow("Rollback");
  await getDb().transaction((tx) => add({ tx, runAt: new Date(Date.now() + 600_000) }));
  expect(await runDueJobs(jobs)).toBe(0);
  await pass("100 days");
  expect(await runDueJobs(jobs)).toBe(1);
});

it("gives each job to one of several runners", async () => {
  for (let i = 0; i < 12; i++) await add();
  await Promise.all([runDueJobs(jobs), runDueJobs(jobs), runDueJobs(jobs)]);
  expect(fake.run).toHaveBeenCalledTimes(12);
  expect(await states()).toEqual(["12 completed"]);
});

it.each([
  ["test", { text: 1 }, "not valid"],
  ["test", { text: "x".repeat(64_000) }, "Pass an id"],
  ["dated", new Date(), "not valid"],
  ["constructor", {}, "no job named"],
])("refuses a bad job at once: %s %#", async (name, payload, message) => {
  await expect(untyped(name, payload)).rejects.toThrow(message);
  expect(await states()).toEqual([]);
});

it("has a worker that wakes for a new job and its retry, and stops only after it", async () => {
  const worker = startWorker(jobs, 3_600_000);
  shared.jobWorker = worker;
  fake.run.mockRejectedValueOnce(new Error("down"));
  fake.run.mockImplementation(() => new Promise((resolve) => setTimeout(resolve, 300)));
  await untyped("quick", { text: "" });
  await vi.waitFor(() => expect(fake.run).toHaveBeenCalledTimes(2), 20_000);
  await worker.stop();
  expect(await states()).toEqual(["1 completed"]);
});

it("runs a job and its early retry after the response on a serverless host", async () => {
  vi.stubEnv("JOBS_RUNNER", "serverless");
  fake.run.mockRejectedValueOnce(new Error("down"));
  await untyped("quick", { text: "" });
  expect(fake.run).not.toHaveBeenCalled();
  await fake.after.mock.calls[0]?.[0]();
  expect(fake.run).toHaveBeenCalledTimes(2);
  expect(await states()).toEqual(["1 completed"]);
});

it("does not take a remote database's jobs in development", async () => {
  vi.spyOn(console, "info").mockImplementation(() => {});
  vi.stubEnv("NODE_ENV", "development");
  vi.stubEnv("DATABASE_URL", "postgres://app@db.invalid/app");
  await startJobs();
  expect(shared.jobWorker).toBeUndefined();
});

it.each([
  ["right", "Bearer right", 200],
  ["right", "Bearer wrong", 401],
  ["", "Bearer ", 401],
  [undefined, "Bearer undefined", 401],
])("with the secret %j, answers %j with %d", async (secret, authorization, status) => {
  vi.stubEnv("CRON_SECRET", secret);
  await add();
  const response = await GET(new Request("https://app.invalid", { headers: { authorization } }));
  expect(response.status).toBe(status);
  expect(fake.run).toHaveBeenCalledTimes(status === 200 ? 1 : 0);
});

it.each([
  ["", "must be one of"],
  ["server", "Vercel pauses"],
  ["serverless", "CRON_SECRET must be set"],
])("refuses a runner that would leave jobs waiting: %j", (runner, message) => {
  vi.stubEnv("JOBS_RUNNER", runner);
  vi.stubEnv("VERCEL", "1");
  vi.stubEnv("CRON_SECRET", "");
  expect(jobsRunner).toThrow(message);
});

const scheduled = (schedule: Schedule<{ text?: string }>) => ({
  report: defineJob({
    payload: z.object({ text: z.string().optional() }),
    run: fake.run,
    schedule,
  }),
});
const yearly = scheduled({ cron: "0 0 1 1 *", payload: { text: "hello" } });
const dueIn = (time: string) =>
  getDb().execute(sql`update pgboss.recurring set next_at = now() + ${time}::interval`);

it("starts a schedule at its next tick, and enqueues that once for many workers", async () => {
  await enqueueScheduled(yearly);
  expect(await states()).toEqual([]);
  await dueIn("-1 second");
  await Promise.all(Array.from({ length: 6 }, () => enqueueScheduled(yearly)));
  expect(await states()).toEqual(["1 created"]);
});

it("makes up for all the ticks of an outage with one run", async () => {
  await enqueueScheduled(yearly);
  await dueIn("-5 years");
  expect([await runDueJobs(yearly), await runDueJobs(yearly)]).toEqual([1, 0]);
  expect(fake.run).toHaveBeenCalledWith({ text: "hello" }, expect.anything());
});

it("wakes an idle worker for a tick", async () => {
  await enqueueScheduled(yearly);
  await dueIn("1 second");
  shared.jobWorker = startWorker(yearly, 3_600_000);
  await vi.waitFor(() => expect(fake.run).toHaveBeenCalledOnce(), { timeout: 20_000 });
});

it("forgets a schedule that is changed or removed, and does not run it", async () => {
  await enqueueScheduled(yearly);
  await dueIn("-2 days");
  await enqueueScheduled(scheduled({ cron: "0 0 2 1 *" }));
  expect(await states()).toEqual([]);
  expect(await listSchedules(yearly)).toMatchObject([{ next: "no runner has seen it yet" }]);
});

it.each([
  ["0 9 * * *", "2027-01-10T15:00Z", "2027-01-11T14:00Z"],
  ["0 9 * * *", "2027-07-10T15:00Z", "2027-07-11T13:00Z"],
  ["30 2 * * *", "2027-03-14T07:10Z", "2027-03-14T07:30Z"], // 2:30 is skipped that day
  ["30 1 * * *", "2027-11-07T06:10Z", "2027-11-08T06:30Z"], // 1:30 comes twice
])("in New York, %s after %s is next due at %s", (cron, now, next) => {
  expect(nextTick({ cron, timeZone: "America/New_York" }, new Date(now))).toEqual(new Date(next));
});

it.each<Parameters<typeof scheduled>[0]>([
  { cron: "" },
  { cron: "* * * *" },
  { cron: "* * * * * *" },
  { cron: "61 * * * *" },
  { cron: "0 0 31 2,4 *" },
  { cron: "0 0 * * *", timeZone: "Mars/Olympus" },
  { cron: "0 0 * * *", payload: JSON.parse('{"text": 1}') },
])("refuses the schedule %j by its job's name", (schedule) => {
  expect(() => schedulesOf(scheduled(schedule))).toThrow("The schedule of the job report");
});

it("runs waiting jobs in spite of a bad schedule", async () => {
  await add();
  expect(await runDueJobs({ ...jobs, ...scheduled({ cron: "soon" }) })).toBe(1);
  expect(fake.report).toHaveBeenCalledOnce();
});
