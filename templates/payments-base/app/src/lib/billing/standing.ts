import { formatDate } from "@/lib/format-date";
import { freePlan } from "./plans";
import type { Subscription } from "./schema";
import { planOf } from "./subscriptions";

export type Standing = {
  name: string;
  detail: string;
  badge?: { label: string; variant: "success" | "warning" };
};

/** A user's open subscription, or the lack of one, in words for its owner. */
export function standingOf(row: Subscription | undefined): Standing {
  if (!row) return { name: freePlan.name, detail: "You have no subscription." };
  const name = planOf(row)?.name ?? "Subscription";
  const say = (label: string, variant: "success" | "warning", detail: string) => ({
    name,
    detail,
    badge: { label, variant },
  });
  const when = (date: Date | null) => (date ? `on ${formatDate(date)}` : "soon");

  if (row.status === "past_due" || row.status === "unpaid") {
    return say("Payment failed", "warning", "Update your payment method to keep this plan.");
  }
  if (row.status === "incomplete") return say("Pending", "warning", "Waiting for the payment.");
  if (row.status !== "active" && row.status !== "trialing") {
    return say("Inactive", "warning", "This subscription is not running.");
  }
  if (row.cancelAt) return say("Ending", "warning", `Ends ${when(row.cancelAt)}.`);
  return row.status === "trialing"
    ? say("Trial", "success", `The trial ends ${when(row.currentPeriodEnd)}.`)
    : say("Active", "success", `Renews ${when(row.currentPeriodEnd)}.`);
}
