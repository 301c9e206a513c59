import "server-only";
import { appUrl } from "@/lib/env";
import { emit } from "@/lib/events";
import { formatDate } from "@/lib/format-date";
import type { Account } from "@/lib/plan-limits/types";
import { sendUnsentEmail } from "./address";
import {
  contactOf,
  ensureCustomer,
  findCustomer,
  findCustomerId,
  updateCustomer,
} from "./customers";
import { billingEvents } from "./events";
import { formerProviderNotice } from "./former-provider";
import { billingPathOf, returnPath } from "./paths";
import type { PaidPlan, Price } from "./plan-types";
import { UnknownCustomerError } from "./provider";
import { providerOf } from "./ready";
import type { Subscription } from "./schema";
import { hasOpenSubscription, hasSubscribedBefore, isOpen, isStalled } from "./subscriptions";
import { forgetCustomer, syncCustomer } from "./sync";
import { listAsContact } from "./team-sync";
import { seatsOf, teamsOwnedBy } from "./teams";
import { mayStartTrial, trialMarkOf } from "./trial";

/** A second subscription would bill the user twice. The message is for them. */
export class StillBilledError extends Error {}

const isRunning = (row: Subscription) => isOpen(row) && !isStalled(row);

/**
 * Where a user pays for a plan, for themselves or for a team whose billing they manage. An account
 * whose subscription is running gets the portal instead. One that has stalled is ended first, so
 * that it cannot come back beside the new one.
 */
export async function checkoutUrl(
  user: { id: string },
  plan: PaidPlan,
  price: Price = plan.price,
  account: Account = user.id,
): Promise<string> {
  const notice = await formerProviderNotice(account);
  if (notice) throw new StillBilledError(notice);
  const provider = providerOf(await findCustomerId(account));
  const priceId = await provider.findPrice(price);
  // First, because it forgets a customer that the provider no longer has.
  const subscriptions = await freshSubscriptions(account);
  const customer = await ensureCustomer(user, account);
  const running = subscriptions.find(isRunning);
  if (running && provider.canSwitch?.(running, price) === false) {
    throw new StillBilledError(howToSwitch(running, plan));
  }
  if (running) return portalUrl(customer, user, account);
  // Before a subscription that was never paid for is ended, after which it would count as one.
  const trialDays = await trialDaysFor(user.id, account, customer, plan);
  if (subscriptions.some(isStalled)) await endStalled(customer);

  const url = await provider.openCheckout(customer, {
    priceId,
    price,
    quantity: price.perSeat ? await seatsOf(account) : 1,
    trialDays,
    trialFor: trialDays ? await trialMarkOf(user.id) : undefined,
    successUrl: appUrl() + returnPath(account, "checkout"),
    cancelUrl: appUrl() + billingPathOf(account),
  });
  if (await paidInAnotherTab(customer)) return portalUrl(customer, user, account);
  await updateCustomer(customer, { checkoutPending: true });
  emit(billingEvents, "checkout_started", user.id, { plan: plan.id });
  return url;
}

function howToSwitch(row: Subscription, to: PaidPlan): string {
  const end = row.cancelAt ?? row.currentPeriodEnd;
  const until = end ? formatDate(end) : "the end of its period";
  const first = row.cancelAt ? "It runs" : "Cancel it with Manage billing. It then runs";
  return `This subscription cannot be changed to ${to.name} directly. ${first} until ${until}, and after that you can choose ${to.name}.`;
}

export async function portalUrl(customer: string, user: { id: string }, account: Account) {
  await sendUnsentEmail(customer);
  const visitor = await contactOf(user.id);
  return providerOf(customer)
    .openPortal(customer, visitor, appUrl() + returnPath(account))
    .finally(() => listAsContact(customer, visitor));
}

/** Whether somebody who says that they have just paid has no subscription to show for it yet. */
export async function isAwaitingSubscription(account: Account): Promise<boolean> {
  const customer = await findCustomer(account);
  return !customer || customer.checkoutPending || !(await hasSubscribedBefore(account));
}

/** What the provider has now, which a webhook may not have told us yet. */
async function freshSubscriptions(account: Account): Promise<Subscription[]> {
  const customer = await findCustomerId(account);
  if (!customer) return [];
  try {
    return (await syncCustomer(customer)) ?? [];
  } catch (error) {
    if (!(error instanceof UnknownCustomerError) || (await hasOpenSubscription(account))) {
      throw error;
    }
    await forgetCustomer(customer);
    return [];
  }
}

/** The user's checkouts for their other accounts may each hold a trial too, so those end first. */
async function trialDaysFor(userId: string, account: Account, customer: string, plan: PaidPlan) {
  if (!plan.trialDays || !(await mayStartTrial(userId, account))) return 0;
  const teams = (await teamsOwnedBy(userId)).map(({ id }) => ({ teamId: id }));
  for (const each of [userId, ...teams]) {
    const other = await findCustomer(each);
    if (!other?.checkoutPending || other.id === customer) continue;
    await providerOf(other.id).closeCheckouts?.(other.id);
    // It may have been finished already, with its webhook still on the way.
    await freshSubscriptions(each);
  }
  return (await mayStartTrial(userId, account)) ? plan.trialDays : 0;
}

async function endStalled(customer: string): Promise<void> {
  const provider = providerOf(customer);
  // Closing a checkout also ends the incomplete subscription that it made.
  await provider.closeCheckouts?.(customer);
  for (const row of (await syncCustomer(customer)) ?? []) {
    if (isStalled(row)) await provider.cancelSubscription(row.id, "now");
  }
}

/**
 * Runs after a checkout is opened and before its address is given out. Of two requests side by
 * side, the later one to get here sees both checkouts. It closes the older, or finds the
 * subscription if that was already paid. So no lock is needed to keep a user from paying twice.
 */
async function paidInAnotherTab(customer: string): Promise<boolean> {
  const provider = providerOf(customer);
  await provider.closeCheckouts?.(customer, { keepNewest: true });
  if (!(await syncCustomer(customer))?.some(isRunning)) return false;
  await provider.closeCheckouts?.(customer);
  return true;
}
