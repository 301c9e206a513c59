import "server-only";
import { eq } from "drizzle-orm";
import { provider } from "@/generated/payment-provider";
import { getDb, type Transaction } from "@/lib/db";
import { emit } from "@/lib/events";
import { billingEvents } from "./events";
import type { PaymentProvider } from "./provider";
import type { Subscription } from "./schema";
import { grantedPlan, isOpen, planOf } from "./subscriptions";

/**
 * Replaces our copy of a customer's subscriptions with what the provider has now. An event only
 * says which customer to look at, so repeats and order do not matter, and a failure changes nothing.
 */
export async function syncCustomer(customerId: string): Promise<void> {
  await replaceRows(customerId, (id) => provider.fetchSubscriptions(id));
}

/** For a customer who is known to be deleted. That is final, so no later event can undo it. */
export async function forgetCustomer(customerId: string): Promise<void> {
  await replaceRows(customerId, async () => undefined);
}

async function replaceRows(
  customerId: string,
  ask: PaymentProvider["fetchSubscriptions"],
): Promise<void> {
  const { customer: customers, subscription } = provider.tables;
  const change = await getDb().transaction(async (tx) => {
    // Lock first, ask second. Otherwise a slow, older answer could overwrite a newer one.
    const customer = await lockCustomer(tx, customerId);
    if (!customer) return undefined;
    const theirs = eq(subscription.customerId, customerId);
    const before = await tx.delete(subscription).where(theirs).returning();
    const after = await ask(customerId);
    if (!after) await tx.delete(customers).where(eq(customers.id, customerId));
    else if (after.length > 0) await tx.insert(subscription).values(after);
    return { userId: customer.userId, before, after: after ?? [] };
  });
  if (change) announce(change.userId, change.before, change.after);
}

/** Makes other work on this customer wait for the transaction. Undefined if it is not ours. */
export async function lockCustomer(tx: Transaction, id: string) {
  const { customer } = provider.tables;
  const [row] = await tx.select().from(customer).where(eq(customer.id, id)).for("update");
  return row;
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
