import "server-only";
import { getDb } from "@/lib/db";
import { appUrl } from "@/lib/env";
import { emit } from "@/lib/events";
import { getStripe } from "./client";
import { ensureCustomer, findCustomerId } from "./customers";
import { billingEvents } from "./events";
import type { PaidPlan } from "./plan-types";
import { isOpen } from "./subscriptions";
import { fetchSubscriptions, lockCustomer, syncCustomer } from "./sync";

/** Where to pay for a plan. A user who already has a subscription gets the portal instead. */
export async function checkoutUrl(
  user: { id: string; email: string },
  plan: PaidPlan,
): Promise<string> {
  const stripe = getStripe();
  const price = await findPriceId(plan);
  const customer = await ensureCustomer(user);

  // Stripe lets one customer subscribe twice, so under the lock: close the Checkouts left open in
  // other tabs, then look for a subscription, and only then open a new one.
  const url = await getDb().transaction(async (tx) => {
    await lockCustomer(tx, customer);
    for (const { id } of (await stripe.checkout.sessions.list({ customer, status: "open" })).data) {
      await stripe.checkout.sessions.expire(id);
    }
    const subscriptions = await fetchSubscriptions(customer);
    if (!subscriptions || subscriptions.some(isOpen)) return undefined;
    const session = await stripe.checkout.sessions.create({
      mode: "subscription",
      customer,
      line_items: [{ price, quantity: 1 }],
      success_url: `${appUrl()}/billing/return?from=checkout`,
      cancel_url: `${appUrl()}/billing`,
    });
    if (!session.url) throw new Error(`Stripe gave no address for ${session.id}.`);
    return session.url;
  });

  if (!url) {
    await syncCustomer(customer);
    // If the customer was deleted in Stripe, the sync has forgotten them, and we start afresh.
    return (await findCustomerId(user.id)) ? portalUrl(customer) : checkoutUrl(user, plan);
  }
  emit(billingEvents, "checkout_started", user.id, { plan: plan.id });
  return url;
}

export async function portalUrl(customer: string): Promise<string> {
  const session = await getStripe().billingPortal.sessions.create({
    customer,
    return_url: `${appUrl()}/billing/return`,
  });
  return session.url;
}

/** Nobody is charged an amount other than the one that the pricing page showed. */
async function findPriceId({ price: shown }: PaidPlan): Promise<string> {
  const { data } = await getStripe().prices.list({ lookup_keys: [shown.lookupKey], active: true });
  const [price] = data;
  if (!price) throw new Error(`Stripe has no active price with the lookup key ${shown.lookupKey}.`);
  const same =
    price.unit_amount === shown.amount &&
    price.currency === shown.currency &&
    price.recurring?.interval === shown.interval &&
    price.recurring.interval_count === 1;
  if (!same) throw new Error(`Stripe's price ${shown.lookupKey} differs from the one in plans.ts.`);
  return price.id;
}
