"use server";

import { redirect } from "next/navigation";
import { requireUser } from "@/lib/auth/session";
import { isLocal } from "@/lib/is-local";
import { checkoutUrl, portalUrl, StillBilledError } from "./checkout";
import { findCustomerId } from "./customers";
import { formerProviderNotice } from "./former-provider";
import { paidPlans } from "./plans";

export type BillingState = { error?: string };

export async function startCheckout(_: BillingState, form: FormData): Promise<BillingState> {
  const user = await requireUser("/billing");
  const plan = paidPlans.find(({ id }) => id === form.get("plan"));
  if (!plan) return { error: "That plan is no longer offered. Reload the page." };
  return goTo(checkoutUrl(user, plan));
}

export async function openPortal(): Promise<BillingState> {
  const user = await requireUser("/billing");
  const customer = await findCustomerId(user.id);
  if (customer) return goTo(portalUrl(customer));
  return { error: (await formerProviderNotice(user.id)) ?? "There is no billing to manage yet." };
}

async function goTo(address: Promise<string>): Promise<BillingState> {
  let url: string;
  try {
    url = await address;
  } catch (error) {
    if (error instanceof StillBilledError) return { error: error.message };
    console.error("The payment provider did not open.", error);
    if (isLocal() && error instanceof Error) return { error: error.message };
    return {
      error: "Billing is not available right now, and you were not charged. Try again soon.",
    };
  }
  // Outside the try: redirect() works by throwing.
  redirect(url);
}
