import type { Interval, PaidPlan, Plan, Price } from "./plan-types";

/** The prices at which a plan is sold. */
export function pricesOf({ price, yearlyPrice }: PaidPlan): Price[] {
  if (!yearlyPrice) return [price];
  const { currency, perSeat } = price;
  return [price, { ...yearlyPrice, currency, perSeat, interval: "year" }];
}

/** The price to show for `interval`. A plan with only one shows that either way. */
export function priceFor(plan: PaidPlan, interval: unknown): Price {
  return pricesOf(plan).find((price) => price.interval === interval) ?? plan.price;
}

export function keysOf(price: Price): string[] {
  return [price.lookupKey, ...(price.formerLookupKeys ?? [])];
}

/** The plan and the price that a subscription with this key is on. */
export function findByKey(plans: readonly PaidPlan[], key: string | null) {
  return plans
    .flatMap((plan) => pricesOf(plan).map((price) => ({ plan, price })))
    .find(({ price }) => key !== null && keysOf(price).includes(key));
}

export const intervalNames: Record<Interval, string> = { month: "monthly", year: "yearly" };

/** Stripe's longest. */
const MAX_TRIAL_DAYS = 730;

const isWhole = (value: number, min: number, max = Number.MAX_SAFE_INTEGER) =>
  Number.isInteger(value) && value >= min && value <= max;
const repeats = (values: string[]) => values.filter((value, at) => values.indexOf(value) !== at);

/** The mistakes in plans.ts that its types cannot catch, each as a sentence. */
export function planProblems(free: Plan, paid: readonly PaidPlan[]): string[] {
  const all = [free, ...paid];
  return [
    ...repeats(all.map(({ id }) => id)).map((id) => `Two plans have the id ${id}.`),
    ...repeats(paid.flatMap(pricesOf).flatMap(keysOf)).map(
      (key) => `Two prices have the lookup key ${key}.`,
    ),
    ...all.flatMap(({ id, limits = {} }) =>
      Object.entries(limits)
        .filter(([, max]) => max !== undefined && max !== Infinity && !isWhole(max, 0))
        .map(([name]) => `The limit ${name} of ${id} must be a whole number from 0, or Infinity.`),
    ),
    ...paid.flatMap(priceProblems),
  ];
}

function priceProblems(plan: PaidPlan): string[] {
  const { id, price, yearlyPrice, trialDays = 0 } = plan;
  return [
    pricesOf(plan).some(({ amount }) => !isWhole(amount, 0)) &&
      `Each amount of ${id} must be a whole number of the smallest unit: $12.50 is 1250.`,
    pricesOf(plan).some(({ lookupKey }) => !lookupKey.trim()) &&
      `Each price of ${id} needs a lookup key.`,
    !/^[a-z]{3}$/.test(price.currency) &&
      `The currency of ${id} must be three lower-case letters, such as usd.`,
    yearlyPrice &&
      price.interval !== "month" &&
      `${id} has a yearlyPrice, so the interval of its price must be month.`,
    !isWhole(trialDays, 0, MAX_TRIAL_DAYS) &&
      `trialDays of ${id} must be a whole number from 0 to ${MAX_TRIAL_DAYS}.`,
  ].filter((problem) => typeof problem === "string");
}
