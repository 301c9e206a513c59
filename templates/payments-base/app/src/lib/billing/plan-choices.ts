import "server-only";
import type { Account, PlanChoices } from "@/lib/plan-limits/types";
import { billingPath } from "./paths";
import { paidPlans } from "./plans";
import { currentPlan, type Reader } from "./subscriptions";

/** What enforceLimit() and checkFeature() go by. */
export async function planChoices(account: Account, db: Reader): Promise<PlanChoices> {
  const plan = await currentPlan(account, db);
  const higher = paidPlans.slice(paidPlans.findIndex(({ id }) => id === plan.id) + 1);
  return { plan, higher: higher.map((each) => ({ ...each, href: billingPath(each) })) };
}
