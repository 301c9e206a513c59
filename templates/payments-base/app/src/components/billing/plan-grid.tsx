import type { Plan } from "@/lib/billing/plan-types";
import { PlanCards } from "./plan-cards";

/** The plans on /pricing and /billing. `current` is the user's plan, and undefined for a visitor. */
export function PlanGrid({ current }: { current: Plan | undefined }) {
  return <PlanCards current={current} />;
}
