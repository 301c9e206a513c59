"use server";

import { refresh } from "next/cache";
import { redirect } from "next/navigation";
import { z } from "zod";
import { anyone, defineAction } from "@/lib/actions/define";
import { rowId } from "@/lib/actions/input";
import type { Outcome } from "@/lib/auth/input";
import { getLockedOutUser } from "@/lib/auth/lockout-pass";
import { requireUser, type User } from "@/lib/auth/session";
import { isDeployed } from "@/lib/env";
import type { Account } from "@/lib/plan-limits/types";
import { reportServerError } from "@/lib/report-error";
import { cancelRenewals, cancelSubscriptions } from "./cancel";
import { checkoutUrl, portalUrl, StillBilledError } from "./checkout";
import { findCustomerId } from "./customers";
import { formerProviderNotice } from "./former-provider";
import { paidPlans } from "./plans";
import { pricesOf } from "./prices";
import { removedTeamsOf } from "./subscriptions";
import { managesBilling } from "./teams";

const notOwner = { error: "Only an owner of the team can manage its billing." };

const choice = z.object({
  plan: z.string().optional(),
  interval: z.string().optional(),
  teamId: rowId.optional(),
});

export const startCheckout = defineAction({
  caller: () => requireUser("/billing"),
  input: [choice],
  async run(user, chosen) {
    const plan = paidPlans.find(({ id }) => id === chosen.plan);
    const wanted = chosen.interval ?? plan?.price.interval;
    const price = plan && pricesOf(plan).find(({ interval }) => interval === wanted);
    if (!plan || !price) return { error: "That plan is no longer offered. Reload the page." };
    const account = chosen.teamId ? { teamId: chosen.teamId } : user.id;
    if (!(await managesBilling(user.id, account))) return notOwner;
    return goTo(checkoutUrl(user, plan, price, account), user, account);
  },
});

export const openPortal = defineAction({
  caller: () => requireUser("/billing"),
  input: [],
  run: (user) => goToPortal(user, user.id),
});

export const openTeamPortal = defineAction({
  caller: () => requireUser("/billing"),
  input: [rowId],
  run: (user, teamId) => goToPortal(user, { teamId }),
});

export const cancelWhileLockedOut = defineAction({
  caller: anyone(
    "A suspended user has no session. The cookie from their refused sign-in is the check.",
  ),
  input: [z.string()],
  async run(_, shownUserId) {
    const user = await getLockedOutUser();
    if (!user || user.id !== shownUserId) {
      return { error: "This page has expired, and nothing was cancelled. Try to sign in again." };
    }
    return confirmCancelled(cancelRenewals(user.id), `the suspended user ${user.id}`);
  },
});

export const cancelRemovedTeam = defineAction({
  caller: () => requireUser("/billing"),
  input: [rowId],
  async run(user, teamId) {
    const team = (await removedTeamsOf(user.id)).find((each) => each.teamId === teamId);
    if (!team) return { error: "There is nothing left to cancel. Reload the page." };
    return confirmCancelled(cancelSubscriptions(team, "at period end"), `the team ${teamId}`);
  },
});

async function confirmCancelled(cancelling: Promise<void>, whose: string): Promise<Outcome> {
  try {
    await cancelling;
  } catch (error) {
    reportServerError(error, `The subscription of ${whose} was not cancelled.`);
    return { error: "We could not confirm that your subscription is cancelled. Try again soon." };
  }
  refresh();
  return {};
}

async function goToPortal(user: User, account: Account): Promise<Outcome> {
  if (!(await managesBilling(user.id, account))) return notOwner;
  const customer = await findCustomerId(account);
  if (customer) return goTo(portalUrl(customer, user, account), user, account);
  return { error: (await formerProviderNotice(account)) ?? "There is no billing to manage yet." };
}

async function goTo(address: Promise<string>, user: User, account: Account): Promise<Outcome> {
  let url: string;
  try {
    url = await address;
  } catch (error) {
    if (error instanceof StillBilledError) return { error: error.message };
    reportServerError(error, "The payment provider did not open.");
    if (!isDeployed() && error instanceof Error) return { error: error.message };
    return {
      error: "Billing is not available right now, and you were not charged. Try again soon.",
    };
  }
  // They may have lost the team while the provider answered.
  if (!(await managesBilling(user.id, account))) return notOwner;
  // Outside the try: redirect() works by throwing.
  redirect(url);
}
