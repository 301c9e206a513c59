"use server";

import { eq } from "drizzle-orm";
import { refresh } from "next/cache";
import { redirect } from "next/navigation";
import { z } from "zod";
import { defineAction } from "@/lib/actions/define";
import { requireUser } from "@/lib/auth/session";
import { getDb } from "@/lib/db";
import type { Account } from "@/lib/plan-limits/types";
import { billingPathOf } from "../paths";
import type { Price } from "../plan-types";
import { paidPlans } from "../plans";
import { findByKey } from "../prices";
import { type Subscription, standInCustomer, standInRecord } from "../schema";
import { isOpen } from "../subscriptions";
import { syncCustomer } from "../sync";
import { seatsOf } from "../teams";
import { mayStartTrial, trialMarkOf } from "../trial";
import { addDays, changeNames, changes, periodAfter } from "./changes";
import { changeRecord, newStandInId } from "./provider";
import { requireStandInCustomer } from "./visit";

const notSold = { error: "That price is not in plans.ts. Go back, and choose a plan again." };
const ended = { error: "This subscription has changed since the page was loaded. Reload it." };

export const payAtStandIn = defineAction({
  caller: () => requireUser("/billing"),
  input: [z.string(), z.string()],
  async run(user, customerId, lookupKey) {
    const { account } = await requireStandInCustomer(user.id, customerId);
    const sold = findByKey(paidPlans, lookupKey);
    if (!sold) return notSold;
    const trialDays = (await mayStartTrial(user.id, account)) && sold.plan.trialDays;
    const now = new Date();
    const isFirst = await subscribeOnce({
      id: newStandInId(),
      customerId,
      status: trialDays ? "trialing" : "active",
      currentPeriodEnd: trialDays ? addDays(now, trialDays) : periodAfter(now, sold.price.interval),
      trialFor: trialDays ? await trialMarkOf(user.id) : null,
      cancelAt: null,
      createdAt: now,
      ...(await termsOf(sold.price, account)),
    });
    if (!isFirst) return { error: "This account has a subscription already." };
    await syncCustomer(customerId);
    redirect(`${billingPathOf(account)}?from=checkout`);
  },
});

export const switchAtStandIn = defineAction({
  caller: () => requireUser("/billing"),
  input: [z.string(), z.string()],
  async run(user, customerId, lookupKey) {
    const { account, subscription } = await requireStandInCustomer(user.id, customerId);
    const price = findByKey(paidPlans, lookupKey)?.price;
    if (!subscription || !price) return subscription ? notSold : ended;
    const values: Partial<Subscription> = await termsOf(price, account);
    const before = findByKey(paidPlans, subscription.lookupKey)?.price;
    if (price.interval !== before?.interval && subscription.status !== "trialing") {
      values.currentPeriodEnd = periodAfter(new Date(), price.interval);
    }
    return save(subscription, { ...values, cancelAt: null });
  },
});

export const changeAtStandIn = defineAction({
  caller: () => requireUser("/billing"),
  input: [z.string(), z.enum(changeNames)],
  async run(user, customerId, name) {
    const { subscription } = await requireStandInCustomer(user.id, customerId);
    if (!subscription || !changes[name].isOffered(subscription)) return ended;
    const interval = findByKey(paidPlans, subscription.lookupKey)?.price.interval ?? "month";
    return save(subscription, changes[name].apply(subscription, interval));
  },
});

async function termsOf({ lookupKey, perSeat = false }: Price, account: Account) {
  return { lookupKey, perSeat, quantity: perSeat ? await seatsOf(account) : 1 };
}

/** The lock keeps two tabs from both paying. */
// All users: requireStandInCustomer has checked the customer.
function subscribeOnce(record: Subscription): Promise<boolean> {
  const { customerId } = record;
  return getDb().transaction(async (tx) => {
    await tx.select().from(standInCustomer).where(eq(standInCustomer.id, customerId)).for("update");
    const rows = await tx
      .select()
      .from(standInRecord)
      .where(eq(standInRecord.customerId, customerId));
    if (rows.some((row) => isOpen(row) && !(row.cancelAt && row.cancelAt <= record.createdAt))) {
      return false;
    }
    await tx.insert(standInRecord).values(record);
    return true;
  });
}

/** The sync is what a real provider's webhook would cause. */
async function save({ id, customerId }: Subscription, values: Partial<Subscription>) {
  await changeRecord(id, values);
  await syncCustomer(customerId);
  refresh();
  return {};
}
