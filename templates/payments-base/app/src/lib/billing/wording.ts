// Plans and prices as the pricing page words them.
import "server-only";
import { limitsInUse } from "@/generated/limits-in-use";
import { appLimits } from "@/lib/plan-limits/names";
import { describeLimit, type LimitName } from "@/lib/plan-limits/types";
import type { Buyer } from "./buyer";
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

/** The price, and the trial for those of the buyer's accounts that would get it. */
export function describeOffer({ trialDays }: Plan, price: Price, buyer: Buyer): string {
  const accounts = [
    { name: "yourself", hasTrial: buyer.hasTrial },
    ...buyer.ownedTeams.map(({ name, hasTrial }) => ({ name: `“${name}”`, hasTrial })),
  ];
  const names = accounts.flatMap(({ name, hasTrial }) => (hasTrial ? name : []));
  const [amount, trial] = [describePrice(price), `${trialDays}-day free trial`];
  if (!trialDays || names.length === 0) return `${amount}.`;
  if (names.length === accounts.length) return `${amount}, after a ${trial}.`;
  return `${amount}. The ${trial} applies only if you buy it for ${names.join(" or ")}.`;
}

/** A line for each of the plan's limits that your own code or an installed battery enforces. */
export function describeLimits({ limits = {} }: Plan): string[] {
  return (Object.keys(limits) as LimitName[]).flatMap((name) => {
    const max = limits[name];
    if (max === undefined || !(name in appLimits || limitsInUse.includes(name))) return [];
    return max === 0 ? [] : describeLimit(name, max).replace(/^u/, "U");
  });
}
