"use server";

import { refresh } from "next/cache";
import { redirect } from "next/navigation";
import { z } from "zod";
import { anyone, defineAction } from "@/lib/actions/define";
import type { Outcome } from "@/lib/auth/input";
import { getLockedOutUser } from "@/lib/auth/lockout-pass";
import { requireUser } from "@/lib/auth/session";
import { isDeployed } from "@/lib/env";
import { reportServerError } from "@/lib/report-error";
import { cancelSubscriptions, renewalOf } from "./cancel";
import { checkoutUrl, portalUrl, StillBilledError } from "./checkout";
import { findCustomerId } from "./customers";
import { formerProviderNotice } from "./former-provider";
import { paidPlans } from "./plans";

export const startCheckout = defineAction({
  caller: () => requireUser("/billing"),
  input: [z.object({ plan: z.string().optional() })],
  async run(user, chosen) {
    const plan = paidPlans.find(({ id }) => id === chosen.plan);
    if (!plan) return { error: "That plan is no longer offered. Reload the page." };
    return goTo(checkoutUrl(user, plan));
  },
});

export const openPortal = defineAction({
  caller: () => requireUser("/billing"),
  input: [],
  async run(user) {
    const customer = await findCustomerId(user.id);
    if (customer) return goTo(portalUrl(customer));
    return { error: (await formerProviderNotice(user.id)) ?? "There is no billing to manage yet." };
  },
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
    try {
      if ((await renewalOf(user.id)).canCancel) await cancelSubscriptions(user.id, "at period end");
    } catch (error) {
      reportServerError(
        error,
        `The subscription of the suspended user ${user.id} was not cancelled.`,
      );
      return { error: "We could not confirm that your subscription is cancelled. Try again soon." };
    }
    refresh();
    return {};
  },
});

async function goTo(address: Promise<string>): Promise<Outcome> {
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
  // Outside the try: redirect() works by throwing.
  redirect(url);
}
