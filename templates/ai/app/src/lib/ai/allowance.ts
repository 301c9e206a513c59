import "server-only";
import { eq } from "drizzle-orm";
import { ownedBy, type UserId } from "@/lib/auth/owner";
import { getDb } from "@/lib/db";
import { enforceLimit } from "@/lib/plan-limits";
import { chatUsage } from "./schema";
import { chatLimits } from "./settings";

/** Counts one message against the user's plan. Gives the response to return if none was left. */
export function limitMessages(userId: UserId): Promise<Response | undefined> {
  const { max, windowSeconds } = chatLimits.chatPerDay;
  // Windows follow the clock, so a day starts at midnight UTC.
  const now = Math.floor(Date.now() / 1000);
  const secondsLeft = windowSeconds - (now % windowSeconds);
  const until = new Date((now + secondsLeft) * 1000);
  const hours = new Intl.RelativeTimeFormat("en").format(Math.ceil(secondsLeft / 3600), "hour");
  const limit = { name: "chatMessagesPerDay", fallback: max, hint: `Try again ${hours}.` } as const;

  return getDb().transaction(async (tx) => {
    let used = 0;
    const refusal = await enforceLimit(tx, userId, limit, async () => {
      const thisWindow = ownedBy(chatUsage, userId, eq(chatUsage.until, until));
      const [row] = await tx.select().from(chatUsage).where(thisWindow);
      used = row?.messages ?? 0;
      return used;
    });
    if (refusal) {
      return Response.json(refusal, { status: 429, headers: { "Retry-After": `${secondsLeft}` } });
    }
    const messages = used + 1;
    await tx
      .insert(chatUsage)
      .values({ userId, until, messages })
      .onConflictDoUpdate({ target: chatUsage.userId, set: { until, messages } });
    return undefined;
  });
}
