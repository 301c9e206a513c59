import "server-only";
import { eq } from "drizzle-orm";
import { user as userTable } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import type { Account } from "@/lib/plan-limits/types";
import { reportServerError } from "@/lib/report-error";
import { stillBilledReason } from "./former-provider";
import { UnknownCustomerError } from "./provider";
import { providerOf, providersInUse } from "./ready";
import type { Contact, Customer } from "./schema";
import { belongsTo, hasOpenSubscription } from "./subscriptions";
import { forgetCustomer } from "./sync";
import { findTeam } from "./teams";

export async function findCustomer(account: Account): Promise<Customer | undefined> {
  for (const { tables } of providersInUse()) {
    const { customer } = tables;
    const [row] = await getDb().select().from(customer).where(belongsTo(account)(customer));
    if (row) return row;
  }
  return undefined;
}

/** The id of a user or a team at the installed provider. */
export async function findCustomerId(account: Account): Promise<string | undefined> {
  return (await findCustomer(account))?.id;
}

export async function updateCustomer(id: string, values: Partial<Customer>): Promise<void> {
  const { customer } = providerOf(id).tables;
  await getDb().update(customer).set(values).where(eq(customer.id, id));
}

export async function contactOf(userId: string): Promise<Contact> {
  const { id, email, emailVerified } = userTable;
  const [user] = await getDb()
    .select({ id, email, emailVerified })
    .from(userTable)
    .where(eq(id, userId));
  if (!user) throw new Error(`There is no user ${userId}.`);
  return user;
}

/** Made before checkout, so that every later event can be traced to its user or team. */
export async function ensureCustomer(user: { id: string }, account: Account = user.id) {
  const existing = await findCustomerId(account);
  if (existing) return existing;
  const provider = providerOf(undefined);
  const contact = await contactOf(user.id);
  const team = typeof account === "string" ? undefined : await existingTeam(account.teamId);

  const created = await provider.createCustomer(contact, team);
  const otherOwners = team?.owners.filter(({ id }) => id !== user.id) ?? [];
  const whose = team
    ? { forTeam: team.id, owners: [contact, ...otherOwners] }
    : { userId: user.id };
  // A double click can make two. The first to be stored stays, and the other was never used.
  await getDb()
    .insert(provider.tables.customer)
    .values({ id: created, ...whose })
    .onConflictDoNothing();
  const stored = await findCustomerId(account);
  if (!stored) throw new Error(`${created} was not stored for ${team?.id ?? user.id}.`);
  if (stored !== created) {
    await provider
      .deleteCustomer(created)
      .catch((error) => reportServerError(error, `The spare customer ${created} was not deleted.`));
  }
  return stored;
}

async function existingTeam(id: string) {
  const team = await findTeam(id);
  if (!team) throw new Error(`There is no team ${id}.`);
  return { id, ...team };
}

/**
 * Runs before an account or a team is deleted. Deleting the customer cancels every subscription at
 * once, also one that we have not heard of yet. If this throws, the account or the team stays.
 */
export async function closeCustomer(account: Account): Promise<void> {
  const reason = await stillBilledReason(account);
  if (reason) throw new Error(reason);
  const id = await findCustomerId(account);
  if (!id) return;
  try {
    await providerOf(id).deleteCustomer(id);
  } catch (error) {
    if (!(error instanceof UnknownCustomerError) || (await hasOpenSubscription(account))) {
      throw error;
    }
  }
  await forgetCustomer(id);
}
