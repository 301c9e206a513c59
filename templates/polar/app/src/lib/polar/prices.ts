// Polar sells products, each with one interval, and has no lookup keys. So each price of a plan is
// a product, with the key in its metadata.
import "server-only";
import type { Price } from "@/lib/billing/plan-types";
import { intervalNames } from "@/lib/billing/prices";
import { DifferentPriceError, type Sandbox } from "@/lib/billing/provider";
import { getPolarSandbox } from "./client";
import type { models, Polar } from "./sdk";

/** The id of the product with this lookup key. It throws if that is not the price shown. */
export async function lookUpProduct(polar: Polar, shown: Price): Promise<string | undefined> {
  const metadata = { lookup_key: shown.lookupKey };
  const { items } = await polar.products.list({ metadata, is_archived: false });
  const [product] = items;
  if (!product) return undefined;
  if (items.length > 1) {
    throw new Error(`Polar has ${items.length} products with the lookup_key ${shown.lookupKey}.`);
  }
  // Prices in one currency add up, as a fixed and a metered one do.
  const [price, ...more] = product.prices.filter(
    (each) => !each.is_archived && each.price_currency === shown.currency,
  );
  const same =
    price !== undefined &&
    more.length === 0 &&
    charges(price, shown) &&
    product.recurring_interval === shown.interval &&
    product.recurring_interval_count === 1;
  if (!same) throw new DifferentPriceError("Polar", shown);
  return product.id;
}

function charges(price: models.Product["prices"][number], { amount, perSeat }: Price): boolean {
  if (!perSeat) return price.amount_type === "fixed" && price.price_amount === amount;
  if (price.amount_type !== "seat_based") return false;
  const { tiers, minimum_seats, maximum_seats } = price.seat_tiers;
  const fitsAnyTeam = minimum_seats === 1 && maximum_seats === null;
  return fitsAnyTeam && tiers.every((tier) => tier.price_per_seat === amount);
}

export function polarSandbox(): Sandbox {
  const polar = getPolarSandbox();
  return {
    hasPrice: async (price) => (await lookUpProduct(polar, price)) !== undefined,
    async createPrice(plan, { lookupKey, amount, currency, interval, perSeat }) {
      const price_currency = currency as models.PresentmentCurrency;
      const seat_tiers = { tiers: [{ min_seats: 1, price_per_seat: amount }] };
      await polar.products.create({
        name: `${plan.name} (${intervalNames[interval]})`,
        description: plan.description,
        metadata: { lookup_key: lookupKey },
        recurring_interval: interval,
        prices: [
          perSeat
            ? { amount_type: "seat_based", price_currency, seat_tiers }
            : { amount_type: "fixed", price_currency, price_amount: amount },
        ],
      });
    },
    nextStep:
      "So that subscribers can switch, allow plan changes in the settings of Polar's portal.",
  };
}
