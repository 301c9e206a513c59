import { formatDate } from "@/lib/format-date";
import type { Account } from "@/lib/plan-limits/types";
import { freePlan } from "./plans";
import type { Subscription } from "./schema";
import {
  currentSubscription,
  grantedPlan,
  planAndSource,
  planOf,
  REPEATED_TRIAL,
} from "./subscriptions";

export type Standing = {
  /** The plan that the user has now, which is the free one if the subscription grants nothing. */
  name: string;
  detail: string;
  badge?: { label: string; variant: "success" | "warning" };
};

type Wording = Omit<Standing, "name">;

const good = (label: string, detail: string): Wording => ({
  detail,
  badge: { label, variant: "success" },
});
const warning = (label: string, detail: string): Wording => ({
  detail,
  badge: { label, variant: "warning" },
});

/** The plan of a user or a team, and where it comes from. */
export async function standingFor(account: Account): Promise<Standing> {
  const own = await currentSubscription(account);
  if (!own && typeof account !== "string") {
    return { name: freePlan.name, detail: "This team has no subscription." };
  }
  const standing = standingOf(own);
  const { plan, teamName } = await planAndSource(account);
  if (!teamName) return standing;
  const also = own ? ` Your own plan is ${standing.name}. ${standing.detail}` : "";
  return { name: plan.name, detail: `Through the team “${teamName}”.${also}` };
}

/** An open subscription, or the lack of one, in words for its owner. */
export function standingOf(row: Subscription | undefined): Standing {
  if (!row) return { name: freePlan.name, detail: "You have no subscription." };
  const plan = grantedPlan(row);
  return plan
    ? { name: plan.name, ...whileGranting(row) }
    : { name: freePlan.name, ...whileNotGranting(row) };
}

function whileGranting({ status, cancelAt, currentPeriodEnd }: Subscription): Wording {
  const when = (date: Date | null) => (date ? `on ${formatDate(date)}` : "soon");
  if (status === "past_due") {
    return warning("Payment failed", "Update your payment method to keep this plan.");
  }
  if (cancelAt) return warning("Ending", `Ends ${when(cancelAt)}.`);
  return status === "trialing"
    ? good("Trial", `The trial ends ${when(currentPeriodEnd)}.`)
    : good("Active", `Renews ${when(currentPeriodEnd)}.`);
}

// A new payment method does not revive these: the provider has stopped trying to charge them.
function whileNotGranting(row: Subscription): Wording {
  const name = planOf(row)?.name;
  const yours = name ? `your ${name} subscription` : "your subscription";
  const startAgain = "Choose a plan to replace it with a new one.";
  switch (row.status) {
    case "unpaid":
      return warning(
        "Payment failed",
        `We could not collect the payment for ${yours}. ${startAgain}`,
      );
    case "incomplete":
      return warning("Not paid", `The first payment for ${yours} was not completed. ${startAgain}`);
    case "paused":
      return warning("Paused", `Billing for ${yours} is paused. ${startAgain}`);
    case REPEATED_TRIAL:
      return warning("No trial", `You have had your free trial already. ${startAgain}`);
    case "processing":
      return warning(
        "Pending",
        `Your bank has not confirmed the payment for ${yours} yet. The plan starts when it does.`,
      );
    default:
      return warning(
        "Needs attention",
        `We cannot give you a plan for ${yours}. Contact us, or cancel it with Manage billing.`,
      );
  }
}
