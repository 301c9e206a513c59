import { project } from "@/lib/project";
import type { PaidPlan, Price } from "./plan-types";
import type { BillingTables, Contact, Subscription } from "./schema";

/**
 * The calls to one vendor's API. The installed one is `provider` in @/generated/payment-provider.
 * It touches no table: the rows and the events are this folder's job. Never call it inside a
 * transaction, where a slow vendor would hold a connection that other requests need (PAY-11).
 */
export type PaymentProvider = {
  name: string;
  tables: BillingTables;
  /** The id to sell. Throws unless the vendor would charge exactly this price. */
  findPrice(shown: Price): Promise<string>;
  /** Returns the id of a customer that is this user's or team's alone, never one found by address. */
  createCustomer(user: Contact, team?: { id: string; name: string }): Promise<string>;
  /** Changes the address that a user's receipts go to. */
  updateEmail(customer: string, address: Address): Promise<void>;
  /** Sends a team's receipts to the first, and cuts off everybody who is not among them. */
  setOwners(customer: string, owners: [Contact, ...Contact[]]): Promise<void>;
  /**
   * Charges or credits the rest of the period, by default on the next invoice. False if the vendor
   * no longer allows a change.
   */
  setQuantity(subscription: string, quantity: number, invoice?: "now"): Promise<boolean>;
  /** Ends all of the customer's billing at once. It can be repeated. */
  deleteCustomer(customer: string): Promise<void>;
  /** All that the customer has now, ended ones too. Undefined if the customer was deleted. */
  fetchSubscriptions(customer: string): Promise<Subscription[] | undefined>;
  /** Stops a subscription, with no refund. It can be repeated. */
  cancelSubscription(subscription: string, when: CancelTime): Promise<void>;
  /** For a vendor that would let a customer finish two checkouts, and pay twice. */
  closeCheckouts?(customer: string, options?: { keepNewest: boolean }): Promise<void>;
  /** For a vendor whose portal refuses some changes of plan. */
  canSwitch?(from: Subscription, to: Price): boolean;
  /** The address at which to pay. */
  openCheckout(customer: string, order: Order): Promise<string>;
  /** The address at which `visitor` manages billing. */
  openPortal(customer: string, visitor: Address, returnUrl: string): Promise<string>;
};

/** A real provider, as opposed to the local stand-in. */
export type Vendor = PaymentProvider & {
  /** The environment keys without which the app sends nothing. */
  missingKeys(): string[];
  /** Throws unless the key is set, and is a sandbox's. */
  sandbox(): Sandbox;
};

export type Sandbox = {
  /** Throws if the vendor has a different price under this lookup key. */
  hasPrice(price: Price): Promise<boolean>;
  createPrice(plan: PaidPlan, price: Price): Promise<void>;
  /** What is left to do in the vendor's dashboard. */
  nextStep: string;
};

export type Order = {
  /** From `findPrice`. */
  priceId: string;
  price: Price;
  quantity: number;
  /** 0 for none, whatever the vendor's own product says. */
  trialDays: number;
  /** Set with a trial. The vendor keeps it on the subscription, where it is read back as `trialFor`. */
  trialFor?: string;
  successUrl: string;
  cancelUrl: string;
};

/** A provider that can do without an address takes only a verified one. */
type Address = Omit<Contact, "id">;

export type CancelTime = "now" | "at period end";

export class MissingPriceError extends Error {
  constructor(vendor: string, { lookupKey }: Price) {
    super(
      `${vendor} has no active price with the lookup key ${lookupKey}. ` +
        `In a sandbox, \`${project.run} billing:prices\` creates it.`,
    );
  }
}

/** A price at a vendor cannot be edited, and its subscribers depend on its lookup key (PAY-8). */
export class DifferentPriceError extends Error {
  constructor(vendor: string, { lookupKey }: Price) {
    super(
      `${vendor}'s price ${lookupKey} differs from the one in plans.ts, in its amount, currency, ` +
        `interval or perSeat. To change a price, give it a new lookupKey, and move "${lookupKey}" ` +
        "to formerLookupKeys.",
    );
  }
}

/** The customer may be gone, or the keys may be for another account, where billing goes on. */
export class UnknownCustomerError extends Error {
  constructor(customer: string, cause: unknown) {
    super(`The payment provider does not know ${customer}. Are its keys for another account?`, {
      cause,
    });
  }
}
