// Keeps the provider's address for a customer in step with the account. The address is sent only
// after a change, so one that the customer set in the portal stays until then.
import "server-only";
import { and, eq } from "drizzle-orm";
import { user } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import { reportServerError } from "@/lib/report-error";
import { providerOf, providersInUse } from "./ready";

/** Runs after a user has changed their address. */
export async function updateBillingAddress(userId: string): Promise<void> {
  for (const { tables } of providersInUse()) {
    const { customer } = tables;
    const [row] = await getDb()
      .update(customer)
      .set({ unsentEmail: user.email })
      .from(user)
      .where(and(eq(customer.userId, userId), eq(user.id, userId)))
      .returning({ id: customer.id });
    if (row) await sendUnsentEmail(row.id);
  }
}

/** A failure is reported and not thrown. The next sync or visit to the portal tries again. */
export async function sendUnsentEmail(customerId: string): Promise<void> {
  const provider = providerOf(customerId);
  const { customer } = provider.tables;
  const thisCustomer = eq(customer.id, customerId);
  const [row] = await getDb()
    .select({ email: customer.unsentEmail, emailVerified: user.emailVerified })
    .from(customer)
    .innerJoin(user, eq(user.id, customer.userId))
    .where(thisCustomer);
  if (!row?.email) return;
  const { email, emailVerified } = row;
  try {
    await provider.updateEmail(customerId, { email, emailVerified });
  } catch (error) {
    reportServerError(error, `${provider.name} still has the former address of ${customerId}.`);
    return;
  }
  await getDb()
    .update(customer)
    .set({ unsentEmail: null })
    .where(and(thisCustomer, eq(customer.unsentEmail, email)));
}
