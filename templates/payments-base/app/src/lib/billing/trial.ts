import "server-only";
import { createHmac } from "node:crypto";
import { and, eq, inArray, sql } from "drizzle-orm";
import { user } from "@/lib/auth/schema";
import { type Database, getDb, type Transaction } from "@/lib/db";
import type { Account } from "@/lib/plan-limits/types";
import { isStandInOn } from "./ready";
import { type Customer, type Subscription, usedTrial } from "./schema";
import { isStandInCustomer } from "./stand-in/provider";
import {
  hasBegun,
  hasSubscribedBefore,
  isOpen,
  newestSubscription,
  REPEATED_TRIAL,
} from "./subscriptions";

type Db = Database | Transaction;

/** Keyed, so that a copy of the database cannot be tried against a list of addresses. */
function hashAddress(email: string): string {
  const secret = process.env.BETTER_AUTH_SECRET;
  if (!secret) throw new Error("BETTER_AUTH_SECRET is not set.");
  return createHmac("sha256", secret).update(`trial ${email.toLowerCase()}`).digest("hex");
}

async function keysOf(db: Db, userIds: string[]): Promise<string[]> {
  const { id, email } = user;
  const users = await db.select({ id, email }).from(user).where(inArray(id, userIds));
  return users.flatMap((each) => [each.id, hashAddress(each.email)]);
}

async function isUsed(db: Db, keys: string[], atStandIn: boolean): Promise<boolean> {
  const any = and(inArray(usedTrial.key, keys), eq(usedTrial.atStandIn, atStandIn));
  return (await db.$count(usedTrial, any)) > 0;
}

async function markUsed(db: Db, keys: string[], atStandIn: boolean): Promise<void> {
  const rows = keys.map((key) => ({ key, atStandIn }));
  await db.insert(usedTrial).values(rows).onConflictDoNothing();
}

/** A trial is for an account's first subscription, bought by a user who has not had one. */
export async function mayStartTrial(userId: string, account: Account): Promise<boolean> {
  const hasHadOne = await isUsed(getDb(), await keysOf(getDb(), [userId]), isStandInOn());
  return !hasHadOne && !(await hasSubscribedBefore(account));
}

/** A checkout's `trialFor`. It holds all that is needed, since the user may be gone when it is paid. */
export async function trialMarkOf(userId: string): Promise<string> {
  return (await keysOf(getDb(), [userId])).join(" ");
}

/** Runs after a user has changed their address, so that the new one earns no trial either. */
export async function carryTrialToAddress(userId: string): Promise<void> {
  if (!(await isUsed(getDb(), [userId], isStandInOn()))) return;
  await markUsed(getDb(), await keysOf(getDb(), [userId]), isStandInOn());
}

/**
 * Records the trials among a customer's subscriptions, and gives a second one a status that grants
 * nothing. A checkout can stay open for a day, so only now is it certain which came first.
 */
export async function checkTrials(tx: Transaction, customer: Customer, rows: Subscription[]) {
  const checked: Subscription[] = [];
  for (const row of rows) {
    const isTrialing = row.status === "trialing";
    const hadTrial = isTrialing || (row.trialFor !== null && hasBegun(row));
    const isRepeated = hadTrial && !(await recordTrial(tx, customer, row));
    checked.push(isRepeated && isTrialing ? { ...row, status: REPEATED_TRIAL } : row);
  }
  return checked;
}

/** False if its buyer has had another. A team's trial counts for each of its owners. */
async function recordTrial(tx: Transaction, customer: Customer, row: Subscription) {
  const atStandIn = isStandInCustomer(customer.id);
  if (await isUsed(tx, [row.id], atStandIn)) return true;
  // One lock for all, since a trial has several holders. Each subscription takes it about once.
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended('trials', 0))`);
  const buyer = row.trialFor?.split(" ") ?? [];
  const isPaidFor = isOpen(row) && row.status !== "trialing";
  if (!isPaidFor && (await isUsed(tx, buyer, atStandIn))) return false;
  const owners = customer.userId ? [customer.userId] : customer.owners.map(({ id }) => id);
  await markUsed(tx, [row.id, ...buyer, ...(await keysOf(tx, owners))], atStandIn);
  return true;
}

/** Whether the account's newest subscription was ended for being a second trial. */
export async function wasTrialRefused(account: Account): Promise<boolean> {
  const row = await newestSubscription(account);
  if (!row?.trialFor || !hasBegun(row)) return false;
  return !(await isUsed(getDb(), [row.id], isStandInCustomer(row.customerId)));
}
