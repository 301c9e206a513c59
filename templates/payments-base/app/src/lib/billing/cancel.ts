import "server-only";
import { formatDate } from "@/lib/format-date";
import type { Account } from "@/lib/plan-limits/types";
import { findCustomerId } from "./customers";
import { cannotCancelReason } from "./former-provider";
import type { CancelTime } from "./provider";
import { providerOf } from "./ready";
import {
  currentSubscription,
  isInGoodStanding,
  isOpen,
  mayChargeAgain,
  openSubscriptions,
  planOf,
  removedTeamsOf,
} from "./subscriptions";
import { syncCustomer } from "./sync";
import { findTeam, teamsOwnedBy } from "./teams";

/**
 * Stops all that the installed provider could charge the account for, with no refund. It throws unless
 * the provider confirms that. A subscription with no paid time left always ends now, which also
 * stops the retries of its failed payment.
 */
export async function cancelSubscriptions(account: Account, when: CancelTime): Promise<void> {
  const customer = await findCustomerId(account);
  if (!customer) return;
  const provider = providerOf(customer);
  const remaining = async () =>
    ((await syncCustomer(customer)) ?? []).filter(when === "now" ? isOpen : mayChargeAgain);

  await provider.closeCheckouts?.(customer);
  for (const row of await remaining()) {
    await provider.cancelSubscription(row.id, isInGoodStanding(row) ? when : "now");
  }
  const [left] = await remaining();
  if (left) throw new Error(`${provider.name} did not cancel ${left.id}, which is ${left.status}.`);
}

/** What nobody else can stop: the user's own billing, and that of each team with no other owner. */
async function accountsLeftTo(userId: string): Promise<{ account: Account; teamName?: string }[]> {
  const teams = [];
  for (const { id, name } of await teamsOwnedBy(userId)) {
    if ((await findTeam(id))?.owners.length !== 1) continue;
    teams.push({ account: { teamId: id }, teamName: name });
  }
  const removed = (await removedTeamsOf(userId)).map((account) => ({ account }));
  return [{ account: userId }, ...teams, ...removed];
}

/** Deleting the account would not end these, and its owner could then no longer cancel them. */
export async function removedTeamReason(userId: string): Promise<string | undefined> {
  if ((await removedTeamsOf(userId)).length === 0) return undefined;
  return "A team that you owned is still being charged. Cancel that on the Billing page first.";
}

/** For somebody who cannot open /billing. What they have paid for runs to its end. */
export async function cancelRenewals(userId: string): Promise<void> {
  for (const { account } of await accountsLeftTo(userId)) {
    if ((await openSubscriptions(account)).some(mayChargeAgain)) {
      await cancelSubscriptions(account, "at period end");
    }
  }
}

/** Whether the user is still being charged, in words for somebody who cannot open /billing. */
export async function renewalOf(userId: string): Promise<{ summary: string; canCancel: boolean }> {
  const accounts = await accountsLeftTo(userId);
  const renewals: string[] = [];
  for (const { account, teamName } of accounts) {
    const renewing = (await openSubscriptions(account)).find(mayChargeAgain);
    if (!renewing) continue;
    const plan = planOf(renewing)?.name ?? "paid";
    const end = isInGoodStanding(renewing) && renewing.currentPeriodEnd;
    const state = end ? `renews on ${formatDate(end)}` : "is still open";
    renewals.push(`Your ${plan} subscription ${teamName ? `for “${teamName}” ` : ""}${state}.`);
  }
  if (renewals.length > 0) return { summary: renewals.join(" "), canCancel: true };

  let end: Date | null | undefined;
  for (const { account } of accounts) {
    const elsewhere = await cannotCancelReason(account);
    if (elsewhere) return { summary: elsewhere, canCancel: false };
    end ??= (await currentSubscription(account))?.cancelAt;
  }
  const state = end
    ? `Your subscription is cancelled, and ends on ${formatDate(end)}.`
    : "You have no subscription.";
  return { summary: `${state} You will not be charged again.`, canCancel: false };
}
