import type { PlanTerms } from "@/lib/plan-limits/types";

export type Plan = PlanTerms & {
  /** Appears in events and in checks such as `plan.id === "pro"`. Keep it when renaming a plan. */
  id: string;
  description: string;
  /** Lines for the pricing page, which also lists `limits`. They enforce nothing. */
  features: readonly string[];
  highlighted?: boolean;
  price?: Price;
  /** Offered beside a monthly `price`, in its currency, and per seat if that is. */
  yearlyPrice?: Pick<Price, "lookupKey" | "formerLookupKeys" | "amount">;
  /** Free days before the first charge. Each user gets one trial, for themselves or for a team. */
  trialDays?: number;
};

export type PaidPlan = Plan & { price: Price };

export type Price = {
  /** What the provider finds the price by. Unlike an id, it is the same in every account. */
  lookupKey: string;
  /** Keys of prices that are no longer sold. Their subscribers keep this plan. */
  formerLookupKeys?: readonly string[];
  /** In the currency's smallest unit. Checkout refuses to start if the provider's differs. */
  amount: number;
  /** Lower case, such as "usd". */
  currency: string;
  interval: Interval;
  /** A team pays `amount` for each member. A user who subscribes alone is one seat. */
  perSeat?: boolean;
};

export type Interval = "month" | "year";
