import "server-only";
import { eq } from "drizzle-orm";
import Stripe from "stripe";
import { getDb } from "@/lib/db";
import { getStripe } from "./client";
import { stripeCustomer } from "./schema";
import { currentSubscription } from "./subscriptions";
import { syncCustomer } from "./sync";

export async function findCustomerId(userId: string): Promise<string | undefined> {
  const [row] = await getDb()
    .select()
    .from(stripeCustomer)
    .where(eq(stripeCustomer.userId, userId));
  return row?.id;
}

/** Made before Checkout, so that every later event can be traced to its user. */
export async function ensureCustomer(user: { id: string; email: string }): Promise<string> {
  const existing = await findCustomerId(user.id);
  if (existing) return existing;
  const stripe = getStripe();
  const { id } = await stripe.customers.create({
    email: user.email,
    metadata: { userId: user.id },
  });
  const saved = await getDb()
    .insert(stripeCustomer)
    .values({ id, userId: user.id })
    .onConflictDoNothing({ target: stripeCustomer.userId })
    .returning();
  if (saved.length > 0) return id;
  // Another request got there first.
  await stripe.customers.del(id);
  return ensureCustomer(user);
}

/**
 * Runs before an account is deleted. Deleting the customer cancels every subscription at once,
 * also one that we have not heard of yet. If this throws, the account stays.
 */
export async function closeCustomer(userId: string): Promise<void> {
  const id = await findCustomerId(userId);
  if (!id) return;
  const stripe = getStripe();
  try {
    if (!(await stripe.customers.retrieve(id)).deleted) await stripe.customers.del(id);
  } catch (error) {
    // These keys belong to another Stripe account, where a subscription could go on billing.
    const unknown = error instanceof Stripe.errors.StripeError && error.code === "resource_missing";
    if (unknown && !(await currentSubscription(userId))) return;
    throw error;
  }
  await syncCustomer(id);
}
