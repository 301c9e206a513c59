import "server-only";
import { eq } from "drizzle-orm";
import { provider } from "@/generated/payment-provider";
import { user as userTable } from "@/lib/auth/schema";
import { type Database, getDb, type Transaction } from "@/lib/db";
import { stillBilledReason } from "./former-provider";
import { UnknownCustomerError } from "./provider";
import { hasOpenSubscription } from "./subscriptions";
import { forgetCustomer } from "./sync";

/** The user's id at the installed provider. */
export async function findCustomerId(userId: string): Promise<string | undefined> {
  return customerIdIn(getDb(), userId);
}

async function customerIdIn(db: Database | Transaction, userId: string) {
  const { customer } = provider.tables;
  const [row] = await db.select().from(customer).where(eq(customer.userId, userId));
  return row?.id;
}

/** Made before checkout, so that every later event can be traced to its user. */
export async function ensureCustomer(user: { id: string; email: string }): Promise<string> {
  return getDb().transaction(async (tx) => {
    // A double click waits here, and then finds the customer that the first click made.
    await tx.select().from(userTable).where(eq(userTable.id, user.id)).for("no key update");
    const existing = await customerIdIn(tx, user.id);
    if (existing) return existing;
    const id = await provider.createCustomer(user);
    await tx.insert(provider.tables.customer).values({ id, userId: user.id });
    return id;
  });
}

/**
 * Runs before an account is deleted. Deleting the customer cancels every subscription at once,
 * also one that we have not heard of yet. If this throws, the account stays.
 */
export async function closeCustomer(userId: string): Promise<void> {
  const reason = await stillBilledReason(userId);
  if (reason) throw new Error(reason);
  const id = await findCustomerId(userId);
  if (!id) return;
  try {
    await provider.deleteCustomer(id);
  } catch (error) {
    if (!(error instanceof UnknownCustomerError) || (await hasOpenSubscription(userId))) {
      throw error;
    }
  }
  await forgetCustomer(id);
}
