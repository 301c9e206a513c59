import "server-only";
import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { getDb } from "@/lib/db";
import { emit } from "@/lib/events";
import { reportServerError } from "@/lib/report-error";
import { sendUnsentEmail } from "./address";
import { billingEvents } from "./events";
import { providerOf } from "./ready";
import type { Customer, Subscription } from "./schema";
import { grantedPlan, isOpen, planOf, REPEATED_TRIAL } from "./subscriptions";
import { checkTrials } from "./trial";

const MAX_ATTEMPTS = 5;

/**
 * Replaces our copy of a customer's subscriptions with what the provider has now, and returns that.
 * It returns undefined if the customer is not ours, or was deleted.
 *
 * A webhook only says which customer to look at, so repeats and order do not matter. No lock or
 * connection is held while the provider answers. If another sync stored a different answer in that
 * time, there is no telling which of the two is newer, so this one asks again.
 */
export async function syncCustomer(customerId: string): Promise<Subscription[] | undefined> {
  const provider = providerOf(customerId);
  const { customer: customers } = provider.tables;
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const [customer] = await getDb().select().from(customers).where(eq(customers.id, customerId));
    if (!customer) return undefined;
    const answer = await provider.fetchSubscriptions(customerId);
    if (!answer) {
      await forgetCustomer(customerId);
      return undefined;
    }
    const change = await store(customerId, answer, customer.version);
    if (!change) continue;
    announce(customer, change.before, change.after);
    const repeated = change.after.find(({ status }) => status === REPEATED_TRIAL);
    if (repeated) {
      // Not charged early instead: its checkout said that nothing was due today.
      await provider.cancelSubscription(repeated.id, "now");
      continue;
    }
    await sendUnsentEmail(customerId);
    return change.after;
  }
  throw new Error(`The subscriptions of ${customerId} kept changing, and were not stored.`);
}

/** For a customer who is known to be deleted. That is final, so no later event can undo it. */
export async function forgetCustomer(customerId: string): Promise<void> {
  const { customer: customers, subscription } = providerOf(customerId).tables;
  const thisCustomer = eq(customers.id, customerId);
  const change = await getDb().transaction(async (tx) => {
    const [customer] = await tx.select().from(customers).where(thisCustomer).for("update");
    if (!customer) return undefined;
    const theirs = eq(subscription.customerId, customerId);
    const before = await tx.select().from(subscription).where(theirs);
    await tx.delete(customers).where(thisCustomer);
    return { customer, before };
  });
  if (change) announce(change.customer, change.before, []);
}

/** Returns the rows before and after, or undefined if `answer` may be out of date. */
function store(customerId: string, answer: Subscription[], versionWhenAsked: number) {
  const { customer: customers, subscription } = providerOf(customerId).tables;
  const thisCustomer = eq(customers.id, customerId);
  const theirs = eq(subscription.customerId, customerId);
  return getDb().transaction(async (tx) => {
    const [customer] = await tx.select().from(customers).where(thisCustomer).for("update");
    if (!customer) return undefined;
    const before = await tx.select().from(subscription).where(theirs);
    const after = await checkTrials(tx, customer, answer);
    const changed = !isDeepStrictEqual(byId(before), byId(after));
    if (changed && customer.version !== versionWhenAsked) return undefined;

    if (changed) {
      await tx.delete(subscription).where(theirs);
      if (after.length > 0) await tx.insert(subscription).values(after);
    }
    const added = answer.filter(({ id }) => !before.some((row) => row.id === id));
    const checkoutPending = customer.checkoutPending && added.length === 0;
    // The version goes up even when nothing changed: a slower sync may hold a state that has
    // come and gone in the meantime.
    await tx
      .update(customers)
      .set({ version: customer.version + 1, checkoutPending })
      .where(thisCustomer);
    return { before, after };
  });
}

const byId = (rows: Subscription[]) => new Map(rows.map((row) => [row.id, row]));

/** Events come from the difference between rows, so a repeated webhook sends none. */
function announce(customer: Customer, before: Subscription[], after: Subscription[]): void {
  const userId = customer.userId ?? customer.owners[0]?.id ?? customer.id;
  for (const id of new Set([...before, ...after].map((row) => row.id))) {
    const was = grantedPlan(before.find((row) => row.id === id))?.id;
    const now = grantedPlan(after.find((row) => row.id === id))?.id;
    if (now && !was) emit(billingEvents, "subscription_started", userId, { plan: now });
    if (was && !now) emit(billingEvents, "subscription_ended", userId, { plan: was });
    if (was && now && was !== now) {
      emit(billingEvents, "subscription_changed", userId, { plan: now, previous_plan: was });
    }
  }
  for (const { id, lookupKey } of after.filter((row) => isOpen(row) && !planOf(row))) {
    reportServerError(new Error(`${id} grants nothing: no plan has the lookup key ${lookupKey}.`));
  }
}
