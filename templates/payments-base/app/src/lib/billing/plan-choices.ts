import "server-only";
import type { Account, PlanChoices } from "@/lib/plan-limits/types";
import { billingPath, billingPathOf } from "./paths";
import { paidPlans } from "./plans";
import { currentPlan, rankOf } from "./subscriptions";
import type { Reader } from "./teams";

/** What enforceLimit() and checkFeature() go by. */
export async function planChoices(account: Account, db: Reader): Promise<PlanChoices> {
  const plan = await currentPlan(account, db);
  const higher = paidPlans.slice(rankOf(plan) + 1).map((each) => ({
    ...each,
    href: typeof account === "string" ? billingPath(each) : billingPathOf(account),
  }));
  return { plan, higher };
}
