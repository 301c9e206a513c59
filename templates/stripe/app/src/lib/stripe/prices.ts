import "server-only";
import type Stripe from "stripe";
import type { PaidPlan, Price } from "@/lib/billing/plan-types";
import { keysOf, pricesOf } from "@/lib/billing/prices";
import { DifferentPriceError, type Sandbox } from "@/lib/billing/provider";
import { getStripeSandbox, idOf } from "./client";

/** Stripe can charge any price several times, so its metadata says which are meant per seat. */
export const isPerSeat = (price: Stripe.Price) => price.metadata.per_seat === "true";

/** The id of the active price with this lookup key. It throws if that is not the price shown. */
export async function lookUpPrice(stripe: Stripe, shown: Price): Promise<string | undefined> {
  const { data } = await stripe.prices.list({ lookup_keys: [shown.lookupKey], active: true });
  const [price] = data;
  if (!price) return undefined;
  const same =
    price.unit_amount === shown.amount &&
    price.currency === shown.currency &&
    price.recurring?.interval === shown.interval &&
    price.recurring.interval_count === 1 &&
    isPerSeat(price) === Boolean(shown.perSeat);
  if (!same) throw new DifferentPriceError("Stripe", shown);
  return price.id;
}

export function stripeSandbox(): Sandbox {
  const stripe = getStripeSandbox();
  return {
    hasPrice: async (price) => (await lookUpPrice(stripe, price)) !== undefined,
    async createPrice(plan, { lookupKey, amount, currency, interval, perSeat }) {
      const product = await productOf(stripe, plan);
      await stripe.prices.create({
        // In one request with its first price, so that a failure leaves no empty product.
        ...(product ? { product } : { product_data: { name: plan.name } }),
        lookup_key: lookupKey,
        unit_amount: amount,
        currency,
        recurring: { interval },
        metadata: perSeat ? { per_seat: "true" } : undefined,
      });
    },
    nextStep:
      "So that subscribers can switch, add the new prices in the settings of Stripe's customer portal.",
  };
}

/** A plan's prices, former ones too, share one product. */
async function productOf(stripe: Stripe, plan: PaidPlan): Promise<string | undefined> {
  for (const key of pricesOf(plan).flatMap(keysOf)) {
    const [price] = (await stripe.prices.list({ lookup_keys: [key] })).data;
    if (price) return idOf(price.product);
  }
  return undefined;
}
