import "server-only";
import cronParser from "cron-parser";
import { sql } from "drizzle-orm";
import { z } from "zod";
import { getDb } from "@/lib/db";
import type { Job, Jobs } from "./define";
import { addJob, query } from "./queue";

type Scheduled = { name: string; job: Job; cron: string; timeZone: string; payload: unknown };

const HOUR_MS = 3_600_000;

/** A changed schedule is a new one, so two releases that overlap do not undo each other's times. */
const idOf = ({ name, cron, timeZone }: Scheduled) => `${name} ${cron} ${timeZone}`;

/** The first tick after `now`, given the one that was last due. */
export function nextTick(
  { cron, timeZone }: Pick<Scheduled, "cron" | "timeZone">,
  now: Date,
  last?: Date,
): Date {
  // Counted from within an hour that the clocks repeat or skip, a tick would be repeated or lost.
  const from = Math.max(last?.getTime() ?? 0, now.getTime() - 3 * HOUR_MS);
  const ticks = cronParser.parseExpression(cron, { currentDate: new Date(from), tz: timeZone });
  for (;;) {
    const tick = ticks.next().toDate();
    if (tick > now) return tick;
  }
}

function check({ job, cron, timeZone, payload }: Scheduled): void {
  // The parser would guess at missing fields, and take a sixth for seconds.
  if (cron.split(" ").length !== 5) throw new Error('It needs five fields, such as "0 4 * * *".');
  new Intl.DateTimeFormat("en", { timeZone });
  cronParser.parseExpression(cron, { tz: timeZone }).next();
  const { error } = job.payload.safeParse(JSON.parse(JSON.stringify(payload)));
  if (error) throw new Error(`Its payload does not fit the job.\n${z.prettifyError(error)}`);
}

/** The jobs that have a schedule. Throws, with the job's name, if one could never run. */
export function schedulesOf(jobs: Jobs): Scheduled[] {
  return Object.entries(jobs).flatMap(([name, job]) => {
    if (!job.schedule) return [];
    const { timeZone = "UTC", payload = {} } = job.schedule;
    const cron = job.schedule.cron.trim().replace(/\s+/g, " ");
    const scheduled = { name, job, cron, timeZone, payload };
    try {
      check(scheduled);
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      throw new Error(`The schedule of the job ${name}, "${cron}", is not valid. ${reason}`);
    }
    return [scheduled];
  });
}

/** When each schedule is next due, by the database's clock, on which all workers agree. */
async function readTicks(): Promise<{ now: Date; due: Map<string, Date> }> {
  const { rows } = await query<{ id: string | null; ms: string }>(`
    select id, extract(epoch from next_at) * 1000 as ms from pgboss.recurring
    union all select null, extract(epoch from now()) * 1000`);
  const times = new Map(rows.map(({ id, ms }) => [id ?? "", new Date(Number(ms))]));
  const now = times.get("") ?? new Date();
  times.delete("");
  return { now, due: times };
}

/** Of several workers, only one can move the time on, and that one adds the job. */
async function enqueueTick(scheduled: Scheduled, due: Date, next: Date): Promise<void> {
  await getDb().transaction(async (tx) => {
    const { rows } = await tx.execute(sql`
      update pgboss.recurring set next_at = ${next.toISOString()}
      where id = ${idOf(scheduled)} and next_at < ${new Date(due.getTime() + 1).toISOString()}
      returning id`);
    const { name, payload, job } = scheduled;
    if (rows.length > 0) await addJob({ name, payload }, job, { tx });
  });
}

/**
 * Enqueues each scheduled job whose time has come, once however many ticks it has missed. A new
 * schedule starts with its next tick. Returns the milliseconds until the earliest one after that.
 */
export async function enqueueScheduled(jobs: Jobs): Promise<number> {
  const { now, due } = await readTicks();
  let earliest = Number.POSITIVE_INFINITY;
  for (const scheduled of schedulesOf(jobs)) {
    const id = idOf(scheduled);
    const tick = due.get(id);
    due.delete(id);
    const next = tick && tick > now ? tick : nextTick(scheduled, now, tick);
    if (!tick) {
      await query("insert into pgboss.recurring values ($1, $2) on conflict do nothing", [
        id,
        next.toISOString(),
      ]);
    } else if (tick <= now) {
      await enqueueTick(scheduled, tick, next);
    }
    earliest = Math.min(earliest, next.getTime() - now.getTime());
  }
  // The rest were removed from the code, unless a newer release has them. That one is not a day late.
  for (const [id, tick] of due) {
    if (now.getTime() - tick.getTime() < 25 * HOUR_MS) continue;
    await query("delete from pgboss.recurring where id = $1", [id]);
  }
  return earliest;
}

/** For the `jobs` command. */
export async function listSchedules(jobs: Jobs) {
  const { due } = await readTicks();
  return schedulesOf(jobs).map((scheduled) => ({
    name: scheduled.name,
    cron: scheduled.cron,
    zone: scheduled.timeZone,
    next: due.get(idOf(scheduled))?.toISOString() ?? "no runner has seen it yet",
  }));
}
