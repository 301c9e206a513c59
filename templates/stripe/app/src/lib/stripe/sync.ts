import "server-only";
import { eq } from "drizzle-orm";
import type Stripe from "stripe";
import { getDb, type Transaction } from "@/lib/db";
import { emit } from "@/lib/events";
import { getStripe } from "./client";
import { billingEvents } from "./events";
import { type Subscription, stripeCustomer, subscription } from "./schema";
import { grantedPlan, isOpen, planOf } from "./subscriptions";

/**
 * Replaces our copy of a customer's subscriptions with what Stripe has now. An event only says
 * which customer to look at, so repeats and order do not matter, and a failure changes nothing.
 */
export async function syncCustomer(customerId: string): Promise<void> {
  const change = await getDb().transaction(async (tx) => {
    // Lock first, ask Stripe second. Otherwise a slow, older answer could overwrite a newer one.
    const customer = await lockCustomer(tx, customerId);
    if (!customer) return undefined;
    const theirs = eq(subscription.customerId, customerId);
    const before = await tx.delete(subscription).where(theirs).returning();
    const after = await fetchSubscriptions(customerId);
    if (!after) await tx.delete(stripeCustomer).where(eq(stripeCustomer.id, customerId));
    else if (after.length > 0) await tx.insert(subscription).values(after);
    return { userId: customer.userId, before, after: after ?? [] };
  });
  if (change) announce(change.userId, change.before, change.after);
}

/** Makes other work on this customer wait for the transaction. Undefined if it is not ours. */
export async function lockCustomer(tx: Transaction, id: string) {
  const [row] = await tx
    .select()
    .from(stripeCustomer)
    .where(eq(stripeCustomer.id, id))
    .for("update");
  return row;
}

/** Undefined if the customer was deleted in Stripe. */
export async function fetchSubscriptions(customer: string): Promise<Subscription[] | undefined> {
  const stripe = getStripe();
  if ((await stripe.customers.retrieve(customer)).deleted) return undefined;
  const rows: Subscription[] = [];
  for await (const each of stripe.subscriptions.list({ customer, status: "all", limit: 100 })) {
    rows.push(toRow(customer, each));
  }
  return rows;
}

function toRow(customerId: string, source: Stripe.Subscription): Subscription {
  // The billing period belongs to the item. Checkout creates one item per subscription.
  const [item] = source.items.data;
  const periodEnd = item?.current_period_end;
  const cancelAt = source.cancel_at ?? (source.cancel_at_period_end ? periodEnd : undefined);
  return {
    id: source.id,
    customerId,
    status: source.status,
    lookupKey: item?.price.lookup_key ?? null,
    currentPeriodEnd: periodEnd ? new Date(periodEnd * 1000) : null,
    cancelAt: cancelAt ? new Date(cancelAt * 1000) : null,
    createdAt: new Date(source.created * 1000),
  };
}

/** Events come from the difference between rows, so a repeated webhook sends none. */
function announce(userId: string, before: Subscription[], after: Subscription[]): void {
  for (const id of new Set([...before, ...after].map((row) => row.id))) {
    const was = grantedPlan(before.find((row) => row.id === id))?.id;
    const now = grantedPlan(after.find((row) => row.id === id))?.id;
    if (now && !was) emit(billingEvents, "subscription_started", userId, { plan: now });
    if (was && !now) emit(billingEvents, "subscription_ended", userId, { plan: was });
    if (was && now && was !== now) {
      emit(billingEvents, "subscription_changed", userId, { plan: now, previous_plan: was });
    }
  }
  for (const row of after.filter((each) => isOpen(each) && !planOf(each))) {
    console.error(`${row.id} grants nothing: no plan has the lookup key ${row.lookupKey}.`);
  }
}
