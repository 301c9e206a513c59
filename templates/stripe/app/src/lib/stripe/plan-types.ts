export type Plan = {
  /** Appears in events and in checks such as `plan.id === "pro"`. Keep it when renaming a plan. */
  id: string;
  name: string;
  description: string;
  features: readonly string[];
  highlighted?: boolean;
  price?: Price;
};

export type PaidPlan = Plan & { price: Price };

export type Price = {
  /** The lookup key of the price in Stripe. Unlike a price id, it is the same in every account. */
  lookupKey: string;
  /** Keys of prices that are no longer sold. Their subscribers keep this plan. */
  formerLookupKeys?: readonly string[];
  /** In the currency's smallest unit. Checkout refuses to start if Stripe's price differs. */
  amount: number;
  /** Lower case, as Stripe writes it. */
  currency: string;
  interval: "month" | "year";
};
