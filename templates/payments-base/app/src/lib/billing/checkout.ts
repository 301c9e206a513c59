import "server-only";
import { provider } from "@/generated/payment-provider";
import { getDb } from "@/lib/db";
import { emit } from "@/lib/events";
import { ensureCustomer, findCustomerId } from "./customers";
import { billingEvents } from "./events";
import { formerProviderNotice } from "./former-provider";
import type { PaidPlan } from "./plan-types";
import { UnknownCustomerError } from "./provider";
import { hasOpenSubscription, isOpen } from "./subscriptions";
import { forgetCustomer, lockCustomer, syncCustomer } from "./sync";

/** A second subscription would bill the user twice. The message is for them. */
export class StillBilledError extends Error {}

/** Where to pay for a plan. A user who already has a subscription gets the portal instead. */
export async function checkoutUrl(
  user: { id: string; email: string },
  plan: PaidPlan,
): Promise<string> {
  const notice = await formerProviderNotice(user.id);
  if (notice) throw new StillBilledError(notice);
  const price = await provider.findPrice(plan.price);
  const known = await findCustomerId(user.id);
  const customer = known ?? (await ensureCustomer(user));

  let url: string | undefined;
  try {
    url = await openUnlessSubscribed(customer, price, plan.price.currency);
    if (!url) await syncCustomer(customer);
  } catch (error) {
    const stale = error instanceof UnknownCustomerError && known;
    if (!stale || (await hasOpenSubscription(user.id))) throw error;
    await forgetCustomer(customer);
  }
  if (!url) {
    // If the provider no longer has the customer, we have forgotten them too, and start afresh.
    return (await findCustomerId(user.id)) ? portalUrl(customer) : checkoutUrl(user, plan);
  }
  emit(billingEvents, "checkout_started", user.id, { plan: plan.id });
  return url;
}

export async function portalUrl(customer: string): Promise<string> {
  return provider.openPortal(customer);
}

/**
 * Under the lock: close the checkouts left open in other tabs, then look for a subscription, and
 * only then open a new one.
 */
function openUnlessSubscribed(customer: string, price: string, currency: string) {
  return getDb().transaction(async (tx) => {
    await lockCustomer(tx, customer);
    await provider.closeCheckouts?.(customer);
    const subscriptions = await provider.fetchSubscriptions(customer);
    if (!subscriptions || subscriptions.some(isOpen)) return undefined;
    return provider.openCheckout(customer, price, currency);
  });
}
