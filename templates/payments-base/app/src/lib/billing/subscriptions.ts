import "server-only";
import { desc, eq, getTableColumns } from "drizzle-orm";
import { provider } from "@/generated/payment-provider";
import { getDb, type Transaction } from "@/lib/db";
import type { Account } from "@/lib/plan-limits/types";
import type { PaidPlan, Plan } from "./plan-types";
import { freePlan, paidPlans } from "./plans";
import { type BillingTables, billingTables, type Subscription } from "./schema";

/** The database, or the transaction that the caller is in. */
export type Reader = Pick<Transaction, "select">;

// past_due keeps the plan while the provider retries the card. Its settings decide when that ends.
const granting = ["active", "trialing", "past_due"];
const stalled = ["unpaid", "incomplete", "paused"];
const finished = ["canceled", "incomplete_expired"];

/** Whether the provider can still charge for it. A status that is new to us counts as open. */
export function isOpen(row: Subscription): boolean {
  return !finished.includes(row.status);
}

/** Whether it grants nothing and no payment is under way, so that a new one may replace it. */
export function isStalled(row: Subscription): boolean {
  return stalled.includes(row.status);
}

/** Whether its current period is paid for, or is a trial. */
export function isInGoodStanding(row: Subscription): boolean {
  return row.status === "active" || row.status === "trialing";
}

/** Whether its owner may be charged again unless somebody cancels it. */
export function mayChargeAgain(row: Subscription): boolean {
  const { cancelAt, currentPeriodEnd } = row;
  const inLastPeriod = cancelAt && (!currentPeriodEnd || cancelAt <= currentPeriodEnd);
  return isOpen(row) && !(isInGoodStanding(row) && inLastPeriod);
}

/** The plan that a subscription is for, whatever its status. */
export function planOf(row: Subscription): PaidPlan | undefined {
  return paidPlans.find(({ price }) =>
    [price.lookupKey, ...(price.formerLookupKeys ?? [])].some((key) => key === row.lookupKey),
  );
}

export function grantedPlan(row: Subscription | undefined): PaidPlan | undefined {
  return row && granting.includes(row.status) ? planOf(row) : undefined;
}

/** The user's open subscription. Of several, the newest that grants a plan. */
export async function currentSubscription(
  userId: string,
  db: Reader = getDb(),
): Promise<Subscription | undefined> {
  const rows = await openRows(provider.tables, userId, db);
  return rows.find(grantedPlan) ?? (await paidBeforeSwap(userId, db)) ?? rows[0];
}

/** What is open at the installed provider, as far as we have heard. */
export function openSubscriptions(userId: string): Promise<Subscription[]> {
  return openRows(provider.tables, userId, getDb());
}

export async function hasOpenSubscription(userId: string): Promise<boolean> {
  return (await openSubscriptions(userId)).length > 0;
}

/** What was open at other providers when they were replaced. No webhook updates these rows. */
export async function formerSubscriptions(
  userId: string,
  db: Reader = getDb(),
): Promise<Subscription[]> {
  const others = Object.values(billingTables).filter((tables) => tables !== provider.tables);
  return (await Promise.all(others.map((tables) => openRows(tables, userId, db)))).flat();
}

/** We would not hear of a renewal, so it grants its plan for the period that is known of. */
async function paidBeforeSwap(userId: string, db: Reader): Promise<Subscription | undefined> {
  for (const row of await formerSubscriptions(userId, db)) {
    const end = row.currentPeriodEnd;
    if (!grantedPlan(row) || !end || end <= new Date()) continue;
    return { ...row, cancelAt: row.cancelAt && row.cancelAt < end ? row.cancelAt : end };
  }
  return undefined;
}

/** Newest first. One that was set to end is over by then, even if the webhook never came. */
async function openRows({ customer, subscription }: BillingTables, userId: string, db: Reader) {
  const rows = await db
    .select(getTableColumns(subscription))
    .from(subscription)
    .innerJoin(customer, eq(subscription.customerId, customer.id))
    .where(eq(customer.userId, userId))
    .orderBy(desc(subscription.createdAt));
  return rows.filter((row) => isOpen(row) && (!row.cancelAt || row.cancelAt > new Date()));
}

/** What the user may use now. Every paid feature asks this, on the server. */
export async function currentPlan(account: Account, db: Reader = getDb()): Promise<Plan> {
  if (typeof account !== "string") return freePlan;
  return grantedPlan(await currentSubscription(account, db)) ?? freePlan;
}
