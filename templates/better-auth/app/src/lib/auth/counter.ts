import "server-only";
import { and, eq, gt, like, lte, sql } from "drizzle-orm";
import { getDb } from "@/lib/db";
import type { Count, Limit } from "@/lib/rate-limit/limit";
import { rateLimit } from "./schema";
import { hashToken } from "./tokens";

/** At most `max` calls in `window` seconds. */
export type Rule = { window: number; max: number };

const PREFIX = "count:";
const keyOf = (subject: string) => PREFIX + hashToken(subject);

/** Counts one call in the database. It is one statement, so calls side by side all count. */
export async function countCall(subject: string, { window, max }: Rule) {
  const now = Date.now();
  // These rows keep their window's end in `lastRequest`, so Better Auth does not prune them early.
  const { count, lastRequest: endsAt } = rateLimit;
  const fresh = { count: 1, lastRequest: now + window * 1000 };
  const isOver = lte(endsAt, now);
  const [row = fresh] = await getDb()
    .insert(rateLimit)
    .values({ id: crypto.randomUUID(), key: keyOf(subject), ...fresh })
    .onConflictDoUpdate({
      target: rateLimit.key,
      set: {
        count: sql`case when ${isOver} then 1 else ${count} + 1 end`,
        lastRequest: sql`case when ${isOver} then ${fresh.lastRequest} else ${endsAt} end`,
      },
    })
    .returning();
  if (row.count === 1) {
    await getDb()
      .delete(rateLimit)
      .where(and(like(rateLimit.key, `${PREFIX}%`), isOver));
  }
  const allowed = row.count <= max;
  return { allowed, retryAfter: allowed ? null : Math.ceil((row.lastRequest - now) / 1000) };
}

/** Counts for `limitAction` and `limitRoute` in an app that has no Redis. */
export async function countInDatabase(limit: Limit, key: string): Promise<Count> {
  const rule = { window: limit.windowSeconds, max: limit.max };
  const { allowed, retryAfter } = await countCall(`limit ${limit.name} ${key}`, rule);
  return { allowed, resetAt: Date.now() + (retryAfter ?? rule.window) * 1000 };
}

/** Gives back one call, which turned out to have had no effect. */
export async function uncountCall(subject: string): Promise<void> {
  await getDb()
    .update(rateLimit)
    .set({ count: sql`${rateLimit.count} - 1` })
    .where(and(eq(rateLimit.key, keyOf(subject)), gt(rateLimit.count, 0)));
}

export async function clearCount(subject: string): Promise<void> {
  await getDb()
    .delete(rateLimit)
    .where(eq(rateLimit.key, keyOf(subject)));
}
