import "server-only";
import { and, eq, inArray } from "drizzle-orm";
import { user } from "@/lib/auth/schema";
import { getDb, type Transaction } from "@/lib/db";
import type { Account } from "@/lib/plan-limits/types";
import { isStandInOn } from "./ready";
import { type Customer, usedTrial } from "./schema";
import { isStandInCustomer } from "./stand-in/provider";
import { hasSubscribedBefore } from "./subscriptions";

/** A trial is for an account's first subscription, bought by a user who has not had one. */
export async function mayStartTrial(userId: string, account: Account): Promise<boolean> {
  const theirs = and(eq(usedTrial.userId, userId), eq(usedTrial.atStandIn, isStandInOn()));
  return (await getDb().$count(usedTrial, theirs)) === 0 && !(await hasSubscribedBefore(account));
}

/** For a customer who is on trial. A team's trial counts for each of its owners. */
export async function recordTrial(tx: Transaction, customer: Customer): Promise<void> {
  const ids = customer.userId ? [customer.userId] : customer.owners.map(({ id }) => id);
  // An owner may have deleted their account since the list was stored.
  const users = await tx.select({ userId: user.id }).from(user).where(inArray(user.id, ids));
  if (users.length === 0) return;
  const atStandIn = isStandInCustomer(customer.id);
  await tx
    .insert(usedTrial)
    .values(users.map(({ userId }) => ({ userId, atStandIn })))
    .onConflictDoNothing();
}
