// What a subscriber is told after a change of provider, when the app can no longer reach theirs.
import "server-only";
import { formatDate } from "@/lib/format-date";
import type { Account } from "@/lib/plan-limits/types";
import { reportServerError } from "@/lib/report-error";
import type { Subscription } from "./schema";
import { formerSubscriptions } from "./subscriptions";

/** Why the user can neither check out nor open the portal, if that is so. */
export async function formerProviderNotice(account: Account): Promise<string | undefined> {
  const rows = await formerSubscriptions(account);
  if (rows.length === 0) return undefined;
  const lastEnd = new Date(Math.max(...rows.map((row) => row.cancelAt?.getTime() ?? 0)));
  return (
    askToCancel(rows, "You can choose a plan once it has ended.") ??
    `Your subscription is with our former payment provider, and ends on ${formatDate(lastEnd)}. You can choose a plan then.`
  );
}

/** Why the account has to stay for now: without it, its owner would be charged for nothing. */
export async function stillBilledReason(account: Account): Promise<string | undefined> {
  const what = typeof account === "string" ? "your account" : "the team";
  return askToCancel(await formerSubscriptions(account), `You can then delete ${what}.`);
}

/** Why the user will go on being charged even after the app has cancelled all that it can. */
export async function cannotCancelReason(account: Account): Promise<string | undefined> {
  return askToCancel(await formerSubscriptions(account), "We cannot cancel it from this page.");
}

/** Only the operator can end a subscription that may renew, so they are told too. */
function askToCancel(rows: Subscription[], afterwards: string): string | undefined {
  const ids = rows.flatMap((row) => (row.cancelAt ? [] : row.id)).join(", ");
  if (!ids) return undefined;
  reportServerError(
    new Error(
      `A user is held up by ${ids}, which may still renew at a former payment provider. ` +
        'Cancel it there and record that: see "Changing the provider" in docs/onboard.md.',
    ),
  );
  return (
    "Your subscription is with our former payment provider, and may still renew. " +
    `Contact us to cancel it, quoting ${ids}. ${afterwards}`
  );
}
