import type { Price } from "./plan-types";
import type { BillingTables, Subscription } from "./schema";

/**
 * The calls to one vendor's API. The installed one is `provider` in @/generated/payment-provider.
 * It touches no table: the locks, the rows and the events are this folder's job.
 */
export type PaymentProvider = {
  name: string;
  tables: BillingTables;
  /** The environment keys without which nothing may be sent. */
  missingKeys(): string[];
  /** The id to sell. Throws unless the vendor would charge exactly this price. */
  findPrice(shown: Price): Promise<string>;
  /** Returns the id of a customer that is this user's alone. */
  createCustomer(user: { id: string; email: string }): Promise<string>;
  /** Ends all of the customer's billing at once. It can be repeated. */
  deleteCustomer(customer: string): Promise<void>;
  /** All that the customer has now, ended ones too. Undefined if the customer was deleted. */
  fetchSubscriptions(customer: string): Promise<Subscription[] | undefined>;
  /** For a vendor that would let a customer finish two checkouts, and pay twice. */
  closeCheckouts?(customer: string): Promise<void>;
  /** The address at which to pay. It leads back to /billing/return?from=checkout. */
  openCheckout(customer: string, price: string, currency: string): Promise<string>;
  /** The address at which to manage billing. It leads back to /billing/return. */
  openPortal(customer: string): Promise<string>;
};

/** The customer may be gone, or the keys may be for another account, where billing goes on. */
export class UnknownCustomerError extends Error {
  constructor(customer: string, cause: unknown) {
    super(`The payment provider does not know ${customer}. Are its keys for another account?`, {
      cause,
    });
  }
}
