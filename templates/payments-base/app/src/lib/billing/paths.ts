import type { Account } from "@/lib/plan-limits/types";
import type { Interval, Plan } from "./plan-types";

/** The billing page, which offers checkout for `chosen` first. */
export function billingPath(chosen?: Plan, interval?: Interval): string {
  if (!chosen) return "/billing";
  const query = new URLSearchParams({ plan: chosen.id });
  if (interval && interval !== chosen.price?.interval) query.set("interval", interval);
  return `/billing?${query}`;
}

export function billingPathOf(account: Account): string {
  return typeof account === "string" ? "/billing" : `/teams/${account.teamId}/billing`;
}

/** Where the provider sends people back to. */
export function returnPath(account: Account, from?: "checkout"): string {
  const query = new URLSearchParams(from && { from });
  if (typeof account !== "string") query.set("team", account.teamId);
  return query.size > 0 ? `/billing/return?${query}` : "/billing/return";
}
