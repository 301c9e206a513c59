"use server";

import { refresh } from "next/cache";
import { z } from "zod";
import { accountBilling } from "@/generated/account-billing";
import { defineAction } from "@/lib/actions/define";
import { line } from "@/lib/actions/input";
import { endSessions } from "@/lib/auth/server";
import { getDb } from "@/lib/db";
import { reportServerError } from "@/lib/report-error";
import { requireAdmin } from "./access";
import { record } from "./audit";
import { adminLimits } from "./limits";
import { addSuspension, liftSuspension, noSuchUser } from "./standing";
import { findUser } from "./users";

const { reasonMax } = adminLimits;
const reasonForm = z.object({
  reason: line(reasonMax, `Give a reason of up to ${reasonMax} characters.`),
});

export const suspendUser = defineAction({
  caller: requireAdmin,
  input: [z.string(), reasonForm],
  async run(admin, userId, { reason }) {
    const target = await findUser(userId);
    if (!target) return noSuchUser;
    const outcome = await addSuspension(admin, target.id, reason);
    if (outcome.error) return outcome;
    // After the commit: a sign-in at this moment either sees the suspension or loses its session here.
    await endSessions(target.id);
    refresh();
    return {};
  },
});

export const restoreUser = defineAction({
  caller: requireAdmin,
  input: [z.string()],
  async run(admin, userId) {
    const target = await findUser(userId);
    if (!target) return noSuchUser;
    const outcome = await liftSuspension(admin, target.id);
    if (!outcome.error) refresh();
    return outcome;
  },
});

export const signOutUser = defineAction({
  caller: requireAdmin,
  input: [z.string()],
  async run(admin, userId) {
    const target = await findUser(userId);
    if (!target) return noSuchUser;
    // Better Auth cannot join our transaction. The record comes first, so that no act lacks one.
    await record(getDb(), { action: "sessions_ended", actor: admin, targetId: target.id });
    await endSessions(target.id);
    refresh();
    return {};
  },
});

export const endSubscription = defineAction({
  caller: requireAdmin,
  input: [z.string(), reasonForm],
  async run(admin, userId, { reason }) {
    const target = await findUser(userId);
    if (!target) return noSuchUser;
    const [billing] = accountBilling;
    if (!billing || !(await billing.describe(target.id)).canEnd) {
      return { error: "That account has no subscription to end." };
    }
    // The payment provider cannot join a transaction. The request is recorded first, so that no act
    // lacks a record, and the result only once it is known.
    const entry = { actor: admin, targetId: target.id };
    await record(getDb(), { ...entry, action: "subscription_end_requested", reason });
    try {
      await billing.end(target.id);
    } catch (error) {
      reportServerError(error, `An admin could not end the subscription of ${target.id}.`);
      return { error: "The payment provider did not confirm that it has ended. Try again soon." };
    }
    await record(getDb(), { ...entry, action: "subscription_ended" });
    refresh();
    return {};
  },
});
