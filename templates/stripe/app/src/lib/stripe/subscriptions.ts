import "server-only";
import { desc, eq, getTableColumns } from "drizzle-orm";
import { getDb } from "@/lib/db";
import type { PaidPlan, Plan } from "./plan-types";
import { freePlan, paidPlans } from "./plans";
import { type Subscription, stripeCustomer, subscription } from "./schema";

// past_due keeps the plan while Stripe retries the card. Its settings decide when that ends.
const granting = ["active", "trialing", "past_due"];
const finished = ["canceled", "incomplete_expired"];

/** Whether Stripe can still charge for it. A status that is new to us counts as open. */
export function isOpen(row: Subscription): boolean {
  return !finished.includes(row.status);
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
export async function currentSubscription(userId: string): Promise<Subscription | undefined> {
  const rows = await getDb()
    .select(getTableColumns(subscription))
    .from(subscription)
    .innerJoin(stripeCustomer, eq(subscription.customerId, stripeCustomer.id))
    .where(eq(stripeCustomer.userId, userId))
    .orderBy(desc(subscription.createdAt));
  return rows.find(grantedPlan) ?? rows.find(isOpen);
}

/** What the user may use now. Every paid feature asks this, on the server. */
export async function currentPlan(userId: string): Promise<Plan> {
  return grantedPlan(await currentSubscription(userId)) ?? freePlan;
}
