import "server-only";
import Stripe from "stripe";
import { MissingPriceError, UnknownCustomerError, type Vendor } from "@/lib/billing/provider";
import { billingTables, type Subscription } from "@/lib/billing/schema";
import { getStripe, idOf, missingStripeKeys } from "./client";
import { isPerSeat, lookUpPrice, stripeSandbox } from "./prices";
import { statusOf } from "./status";

export const stripeProvider: Vendor = {
  name: "Stripe",
  tables: billingTables.stripe,
  missingKeys: missingStripeKeys,
  sandbox: stripeSandbox,

  // Stripe lets one customer subscribe twice.
  async closeCheckouts(customer, options) {
    const { sessions } = getStripe().checkout;
    // Stripe lists the newest first.
    const { data } = await sessions.list({ customer, status: "open", limit: 100 });
    for (const { id } of data.slice(options?.keepNewest ? 1 : 0)) {
      await sessions.expire(id).catch(async (error) => {
        // Another request may have closed it, or the customer may have paid it just now.
        if ((await sessions.retrieve(id)).status === "open") throw error;
      });
    }
  },

  async openCheckout(customer, { priceId, quantity, trialDays, trialFor, successUrl, cancelUrl }) {
    const session = await getStripe().checkout.sessions.create({
      mode: "subscription",
      customer,
      line_items: [{ price: priceId, quantity }],
      subscription_data: trialDays
        ? { trial_period_days: trialDays, metadata: { trial_for: trialFor ?? "" } }
        : undefined,
      success_url: successUrl,
      cancel_url: cancelUrl,
    });
    if (!session.url) throw new Error(`Stripe gave no address for ${session.id}.`);
    return session.url;
  },

  async openPortal(customer, _, returnUrl) {
    const { sessions } = getStripe().billingPortal;
    return (await sessions.create({ customer, return_url: returnUrl })).url;
  },

  async findPrice(shown) {
    const id = await lookUpPrice(getStripe(), shown);
    if (!id) throw new MissingPriceError("Stripe", shown);
    return id;
  },

  // Checkout does not let the buyer correct an address that the customer has. With none, it asks.
  async createCustomer({ id, email, emailVerified }, team) {
    const customer = await getStripe().customers.create({
      email: emailVerified ? email : undefined,
      name: team?.name,
      metadata: team ? { teamId: team.id } : { userId: id },
    });
    return customer.id;
  },

  // A customer has one address, which also signs in to the portal. An empty one removes it.
  async setOwners(customer, owners) {
    const email = owners.find(({ emailVerified }) => emailVerified)?.email ?? "";
    await getStripe().customers.update(customer, { email });
    await stripeProvider.closeCheckouts?.(customer);
  },

  async setQuantity(id, quantity, invoice) {
    const { subscriptions } = getStripe();
    const [item] = (await subscriptions.retrieve(id)).items.data;
    if (!item) return false;
    await subscriptions.update(id, {
      items: [{ id: item.id, quantity }],
      proration_behavior: invoice ? "always_invoice" : "create_prorations",
    });
    return true;
  },

  async updateEmail(customer, { email, emailVerified }) {
    if (emailVerified) await getStripe().customers.update(customer, { email });
  },

  async cancelSubscription(id, when) {
    const { subscriptions, subscriptionSchedules } = getStripe();
    if (when === "now") {
      await subscriptions.cancel(id).catch(async (error) => {
        const { status } = await subscriptions.retrieve(id);
        if (status !== "canceled" && status !== "incomplete_expired") throw error;
      });
      return;
    }
    // The portal makes a schedule for a downgrade. Stripe then refuses to set the end directly.
    const { schedule } = await subscriptions.retrieve(id);
    if (schedule) await subscriptionSchedules.release(idOf(schedule));
    await subscriptions.update(id, { cancel_at_period_end: true });
  },

  async deleteCustomer(customer) {
    const stripe = getStripe();
    try {
      const { deleted } = await stripe.customers.retrieve(customer);
      if (!deleted) await stripe.customers.del(customer);
    } catch (error) {
      const unknown =
        error instanceof Stripe.errors.StripeError && error.code === "resource_missing";
      throw unknown ? new UnknownCustomerError(customer, error) : error;
    }
  },

  async fetchSubscriptions(customer) {
    const stripe = getStripe();
    if ((await stripe.customers.retrieve(customer)).deleted) return undefined;
    const rows: Subscription[] = [];
    const all = stripe.subscriptions.list({
      customer,
      status: "all",
      limit: 100,
      expand: ["data.latest_invoice"],
    });
    for await (const each of all) rows.push(toRow(customer, each, await statusOf(each)));
    return rows;
  },
};

function toRow(customerId: string, source: Stripe.Subscription, status: string): Subscription {
  // The billing period belongs to the item. Checkout creates one item per subscription.
  const [item] = source.items.data;
  const periodEnd = item?.current_period_end;
  const cancelAt = source.cancel_at ?? (source.cancel_at_period_end ? periodEnd : undefined);
  return {
    id: source.id,
    customerId,
    status,
    lookupKey: item?.price.lookup_key ?? null,
    currentPeriodEnd: periodEnd ? new Date(periodEnd * 1000) : null,
    cancelAt: cancelAt ? new Date(cancelAt * 1000) : null,
    createdAt: new Date(source.created * 1000),
    quantity: item?.quantity ?? 1,
    perSeat: item !== undefined && isPerSeat(item.price),
    trialFor: source.metadata.trial_for ?? null,
  };
}
