// Everything that talks to pg-boss. It borrows the app's pool one statement at a time and keeps no
// session, so it works on the embedded database and through a transaction pooler.
import "server-only";
import PgBoss from "pg-boss";
import { getDb, type Transaction } from "@/lib/db";
import { project } from "@/lib/project";
import type { Job } from "./define";
import { QUEUE } from "./install";

const HOUR = 3600;

type Stored = { name: string; payload: unknown };
export type TakenJob = Stored & { id: string; attempt: number; isLast: boolean };

export async function query<Row>(sql: string, params: unknown[] = [], tx?: Transaction) {
  try {
    // The only way to give a Drizzle transaction SQL whose parameters are already numbered.
    const { session } = (tx ?? getDb())._;
    const result = await session
      .prepareQuery({ sql, params }, undefined, undefined, false)
      .execute();
    return result as { rows: Row[] };
  } catch (error) {
    // Drizzle's own message repeats the parameters, and so would put a payload in the log.
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    if ((cause as { code?: string }).code !== "42P01") throw cause;
    throw new Error(`The job queue's tables are missing. Run \`${project.run} db:migrate\`.`);
  }
}

function boss(executeSql: PgBoss.Db["executeSql"] = query): PgBoss {
  return new PgBoss({
    db: { executeSql },
    archiveCompletedAfterSeconds: HOUR,
    archiveFailedAfterSeconds: 30 * 24 * HOUR,
    deleteAfterHours: 1,
    // By default a job that has waited for two weeks is dropped without having run.
    retentionDays: 3650,
  });
}

export async function addJob(
  data: Stored,
  job: Job,
  { tx, runAt }: { tx?: Transaction; runAt?: Date },
): Promise<string> {
  const id = await boss((sql, params) => query(sql, params, tx)).send(QUEUE, data, {
    startAfter: runAt,
    retryLimit: job.retries,
    retryDelay: job.retryDelaySeconds,
    retryBackoff: true,
    // An attempt that is still open by then belongs to a process that has died.
    expireInSeconds: job.timeoutSeconds + 30,
  });
  if (!id) throw new Error(`The job queue is missing. Run \`${project.run} db:migrate\`.`);
  return id;
}

/** Claims the oldest job that is due. No other process gets the same one. */
export async function takeJob(): Promise<TakenJob | undefined> {
  // pg-boss reports a failed fetch as an empty queue.
  let attempted: Promise<{ rows: unknown[] }> | undefined;
  const [job] = await boss((sql, params) => {
    attempted = query(sql, params);
    return attempted;
  }).fetch<Stored>(QUEUE, { includeMetadata: true });
  await attempted;
  if (!job) return undefined;
  const { id, data, retryCount, retryLimit } = job;
  return { ...data, id, attempt: retryCount + 1, isLast: retryCount >= retryLimit };
}

export const completeJob = (id: string) => boss().complete(QUEUE, id);

/** Schedules the next attempt, or marks the job as failed after its last. */
export function failJob(id: string, error: unknown): Promise<void> {
  const text = error instanceof Error ? error.message : String(error);
  // jsonb refuses a NUL or half a surrogate pair, and a terminal would act on control characters.
  const message = text.slice(0, 500).replace(/[\p{Cc}\p{Cs}]+/gu, " ");
  return boss().fail(QUEUE, id, { message });
}

/** Frees the jobs of processes that died, and deletes old ones. */
export const maintainQueue = () => boss().maintain();

/** Milliseconds until a job is due or an attempt expires. Infinite if there is neither. */
export async function timeToNextJob(): Promise<number> {
  const { rows } = await query<{ ms: string | null }>(`
    select extract(epoch from
      min(case state when 'active' then started_on + expire_in else start_after end) - now()
    ) * 1000 as ms
    from pgboss.job where state <= 'active'`);
  return Number(rows[0]?.ms ?? Number.POSITIVE_INFINITY);
}

/** Milliseconds until a retry is due. Infinite if there is none. */
export async function timeToNextRetry(): Promise<number> {
  const { rows } = await query<{ ms: string | null }>(`
    select extract(epoch from min(start_after) - now()) * 1000 as ms
    from pgboss.job where state = 'retry'`);
  return Number(rows[0]?.ms ?? Number.POSITIVE_INFINITY);
}

export async function countJobs() {
  const { rows } = await query<{ name: string; state: string; count: number }>(`
    select data->>'name' as name, state, count(*)::int from pgboss.job group by 1, 2 order by 1, 2`);
  return rows;
}

/** The newest jobs whose last attempt failed, without their payloads. */
export async function failingJobs() {
  type Row = { id: string; name: string; state: string; attempts: number; error: string };
  const { rows } = await query<Row>(`
    select id, data->>'name' as name, state, retry_count + 1 as attempts,
      coalesce(output->>'message', output->'value'->>'message') as error
    from pgboss.job where state in ('retry', 'failed') order by started_on desc limit 50`);
  return rows;
}

/** Makes a failing job due now, with one more attempt if it has none left. False if there is none. */
export async function retryJob(id: string): Promise<boolean> {
  // pg-boss's own retry leaves completed_on set, so its next clean-up could delete the job.
  const { rows } = await query(
    `update pgboss.job set state = 'retry', start_after = now(), completed_on = null,
       retry_limit = greatest(retry_limit, retry_count + 1)
     where id::text = $1 and state in ('retry', 'failed') returning id`,
    [id],
  );
  return rows.length > 0;
}
