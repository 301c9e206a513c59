import "server-only";
import { MissingPriceError, UnknownCustomerError, type Vendor } from "@/lib/billing/provider";
import { billingTables, type Subscription } from "@/lib/billing/schema";
import { getPolar, isNotFound, missingPolarKeys } from "./client";
import { ensureManager, keepOnly } from "./members";
import { lookUpProduct, polarSandbox } from "./prices";
import { errors, type models } from "./sdk";

export const polarProvider: Vendor = {
  name: "Polar",
  tables: billingTables.polar,
  missingKeys: missingPolarKeys,
  sandbox: polarSandbox,

  // Polar itself refuses to complete a second checkout for a subscriber (POLAR-4).
  async openCheckout(customer, order) {
    const { priceId, price, quantity, trialDays, trialFor, successUrl, cancelUrl } = order;
    const checkout = await getPolar().checkouts.create({
      customer_id: customer,
      products: [priceId],
      // findPrice has found a price in it. Left out, Polar picks one by the buyer's country.
      currency: price.currency as models.PresentmentCurrency,
      // The bounds keep the buyer from choosing another number.
      ...(price.perSeat && { seats: quantity, min_seats: quantity, max_seats: quantity }),
      allow_trial: trialDays > 0,
      ...(trialDays > 0 && { trial_interval: "day", trial_interval_count: trialDays }),
      // Polar copies it to the subscription.
      ...(trialFor && { metadata: { trial_for: trialFor } }),
      success_url: successUrl,
      return_url: cancelUrl,
    });
    return checkout.url;
  },

  // Its portal offers every product, and then refuses to go from a price per seat to a flat one.
  canSwitch: (from, to) => !from.perSeat || to.perSeat === true,

  async openPortal(customer, { email }, returnUrl) {
    const polar = getPolar();
    const { type } = await polar.customers.get(customer);
    const session = await polar.customerSessions.create({
      customer_id: customer,
      member_id: type === "team" ? (await ensureManager(customer, email)).id : undefined,
      return_url: returnUrl,
    });
    return session.customer_portal_url;
  },

  async findPrice(shown) {
    const id = await lookUpProduct(getPolar(), shown);
    if (!id) throw new MissingPriceError("Polar", shown);
    return id;
  },

  // An earlier try may have got through, and the other half of a double click may get in between.
  async createCustomer({ id, email }, team) {
    const external_id = team?.id ?? id;
    const existing = await findByExternalId(external_id);
    if (existing) return existing;
    // A team has no address of its own, since each can belong to only one customer.
    const fields = team ? { type: "team" as const, name: team.name, owner: { email } } : { email };
    try {
      return (await getPolar().customers.create({ ...fields, external_id })).id;
    } catch (error) {
      const winner =
        error instanceof errors.HTTPValidationError && (await findByExternalId(external_id));
      if (winner) return winner;
      throw error;
    }
  },

  // Verified or not: left at Polar, the former address would keep its next owner from checking out.
  async updateEmail(customer, { email }) {
    const { type } = await getPolar().customers.update(customer, { email });
    if (type === "team") await keepOnly(customer, [email]);
  },

  async setOwners(customer, [first, ...rest]) {
    await keepOnly(customer, [first.email, ...rest.map(({ email }) => email)]);
  },

  // Polar changes nothing in a subscription that is set to end. Resuming it sends a webhook.
  async setQuantity(id, seats, invoice) {
    try {
      const proration_behavior = invoice ? "invoice" : "prorate";
      await getPolar().subscriptions.update(id, { seats, proration_behavior });
      return true;
    } catch (error) {
      if (isAlreadyCancelled(error)) return false;
      // Polar drops a change whose charge is declined, and each retry would try the card again.
      const isDeclined = error instanceof errors.SubscriptionsUpdate402Error;
      if (invoice && isDeclined) return polarProvider.setQuantity(id, seats);
      throw error;
    }
  },

  async cancelSubscription(id, when) {
    const { subscriptions } = getPolar();
    try {
      if (when === "now") await subscriptions.revoke(id);
      else await subscriptions.update(id, { cancel_at_period_end: true });
    } catch (error) {
      if (!isAlreadyCancelled(error)) throw error;
    }
  },

  // Deleting cancels subscriptions only later, in a job of Polar's. Revoking gives an answer now.
  async deleteCustomer(customer) {
    for (const { id, ended_at } of await subscriptionsOf(customer)) {
      if (!ended_at) await polarProvider.cancelSubscription(id, "now");
    }
    await getPolar().customers.delete(customer, { anonymize: true });
  },

  async fetchSubscriptions(customer) {
    return (await subscriptionsOf(customer)).map(toRow);
  },
};

/** By the id of the user or the team, never by address (POLAR-3). */
async function findByExternalId(id: string): Promise<string | undefined> {
  try {
    return (await getPolar().customers.getExternal(id)).id;
  } catch (error) {
    if (isNotFound(error)) return undefined;
    throw error;
  }
}

/** The SDK throws these classes for any 403, also for a token that lacks the scope. */
function isAlreadyCancelled(error: unknown): boolean {
  const refused =
    error instanceof errors.AlreadyCanceledSubscription ||
    error instanceof errors.SubscriptionsUpdate403Error;
  return refused && error.error.error === "AlreadyCanceledSubscription";
}

async function subscriptionsOf(customer: string): Promise<models.Subscription[]> {
  const polar = getPolar();
  // With another organization's token the list is just empty, which would end a paid plan.
  await polar.customers.get(customer).catch((error) => {
    throw isNotFound(error) ? new UnknownCustomerError(customer, error) : error;
  });
  const found: models.Subscription[] = [];
  for await (const each of polar.subscriptions.iterList({ customer_id: customer, limit: 100 })) {
    found.push(each);
  }
  return found;
}

function toRow(source: models.Subscription): Subscription {
  const key = source.product.metadata.lookup_key;
  const end = source.ends_at ?? (source.cancel_at_period_end ? source.current_period_end : null);
  return {
    id: source.id,
    customerId: source.customer_id,
    // One that has ended is over whatever its status. As "unpaid" it would bar a new checkout.
    status: source.ended_at ? "canceled" : source.status,
    lookupKey: key === undefined ? null : String(key),
    currentPeriodEnd: new Date(source.current_period_end),
    cancelAt: end ? new Date(end) : null,
    createdAt: new Date(source.created_at),
    quantity: source.seats ?? 1,
    perSeat: typeof source.seats === "number",
    trialFor: source.metadata.trial_for?.toString() ?? null,
  };
}
