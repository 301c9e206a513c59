// What the admin area, if it is installed, shows and does. It checks the role and keeps the record.
import "server-only";
import { formatDate } from "@/lib/format-date";
import { cancelSubscriptions } from "./cancel";
import { providerOf } from "./ready";
import type { Subscription } from "./schema";
import {
  formerSubscriptions,
  isInGoodStanding,
  openSubscriptions,
  planAndSource,
  planOf,
} from "./subscriptions";

export const billingForAdmins = {
  async describe(userId: string) {
    const open = await openSubscriptions(userId);
    const former = await formerSubscriptions(userId);
    const { plan, teamName } = await planAndSource(userId);
    return {
      plan: teamName ? `${plan.name}, through the team “${teamName}”` : plan.name,
      subscriptions: [
        ...open.map((row) => describe(row, providerOf(row.customerId).name)),
        ...former.map((row) => describe(row, "a former provider, where only you can end it")),
      ],
      canEnd: open.length > 0,
    };
  },
  end: (userId: string) => cancelSubscriptions(userId, "now"),
};

function describe(row: Subscription, place: string): string {
  const facts = [planOf(row)?.name ?? "Unknown plan", row.status.replaceAll("_", " ")];
  if (row.cancelAt) facts.push(`ends on ${formatDate(row.cancelAt)}`);
  else if (row.currentPeriodEnd && isInGoodStanding(row)) {
    facts.push(`renews on ${formatDate(row.currentPeriodEnd)}`);
  }
  return `${facts.join(", ")}. It is ${row.id} at ${place}.`;
}
