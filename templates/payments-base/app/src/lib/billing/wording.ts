// Plans and prices as the pricing page words them.
import "server-only";
import { limitsInUse } from "@/generated/limits-in-use";
import { batteryLimits, describeLimit, type LimitName } from "@/lib/plan-limits/types";
import { formatMoney } from "./money";
import type { Plan, Price } from "./plan-types";
import { hasTeams } from "./teams";

/** Such as "per month". In an app without teams, everybody is one seat. */
export function describePeriod({ perSeat, interval }: Price): string {
  return perSeat && hasTeams() ? `per member per ${interval}` : `per ${interval}`;
}

export function describePrice(price: Price): string {
  return `${formatMoney(price.amount, price.currency)} ${describePeriod(price)}`;
}

/** A line for each of the plan's limits, but for those whose battery is not installed. */
export function describeLimits({ limits = {} }: Plan): string[] {
  return (Object.keys(limits) as LimitName[]).flatMap((name) => {
    const max = limits[name];
    if (max === undefined || (name in batteryLimits && !limitsInUse.includes(name))) return [];
    return max === 0 ? [] : describeLimit(name, max).replace(/^u/, "U");
  });
}
