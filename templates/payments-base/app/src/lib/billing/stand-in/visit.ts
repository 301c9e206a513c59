import "server-only";
import { eq } from "drizzle-orm";
import { notFound } from "next/navigation";
import { getDb } from "@/lib/db";
import type { Account } from "@/lib/plan-limits/types";
import { isStandInOn } from "../ready";
import { standInCustomer } from "../schema";
import { isOpen } from "../subscriptions";
import { managesBilling } from "../teams";
import { standIn } from "./provider";

/** Starts the stand-in's page and each of its actions. While it is off, they do not exist. */
export async function requireStandInCustomer(userId: string, customerId: string) {
  if (!isStandInOn() || !/^[\w-]+$/.test(customerId)) notFound();
  // All users: a user or a team can own it, which is checked below.
  const [customer] = await getDb()
    .select()
    .from(standInCustomer)
    .where(eq(standInCustomer.id, customerId));
  const account: Account | null | undefined = customer?.forTeam
    ? { teamId: customer.forTeam }
    : customer?.userId;
  if (!account || !(await managesBilling(userId, account))) notFound();
  return { account, subscription: (await standIn.fetchSubscriptions(customerId))?.find(isOpen) };
}
