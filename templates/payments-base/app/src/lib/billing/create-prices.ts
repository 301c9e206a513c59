import type { PaidPlan, Plan } from "./plan-types";
import { planProblems, pricesOf } from "./prices";
import type { Vendor } from "./provider";

/**
 * Creates each price that the vendor's sandbox lacks, and changes none that it has. All are looked
 * up first, so a mistake in plans.ts creates nothing. After a failure, it can simply be run again.
 */
export async function createPrices(
  vendor: Vendor,
  plans: { freePlan: Plan; paidPlans: readonly PaidPlan[] },
  say: (line: string) => void,
): Promise<void> {
  const problems = planProblems(plans.freePlan, plans.paidPlans);
  if (problems.length > 0) {
    throw new Error(["Fix this in src/lib/billing/plans.ts:", ...problems].join("\n  "));
  }
  const sandbox = vendor.sandbox();
  const missing = [];
  for (const plan of plans.paidPlans) {
    for (const price of pricesOf(plan)) {
      if (await sandbox.hasPrice(price)) say(`${price.lookupKey} is there already.`);
      else missing.push({ plan, price });
    }
  }
  for (const { plan, price } of missing) {
    await sandbox.createPrice(plan, price);
    say(`Created ${price.lookupKey}.`);
  }
  say(`${vendor.name}'s sandbox has every price in plans.ts.`);
  if (missing.length > 0) say(sandbox.nextStep);
}
