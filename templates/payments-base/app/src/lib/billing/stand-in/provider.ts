// A payment provider for a developer's machine, whose pages are under /billing/stand-in. It takes
// the same path through checkout, syncing and events as a real one. See isStandInOn().
// All users: like a real provider, it knows customers and not who is signed in.
import "server-only";
import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { getDb } from "@/lib/db";
import { appUrl } from "@/lib/env";
import type { PaymentProvider } from "../provider";
import { type Subscription, standInRecord, standInTables } from "../schema";

const PREFIX = "stand_in_";

export const newStandInId = () => PREFIX + randomUUID();
export const isStandInCustomer = (id: string) => id.startsWith(PREFIX);

export async function changeRecord(id: string, values: Partial<Subscription>): Promise<void> {
  await getDb().update(standInRecord).set(values).where(eq(standInRecord.id, id));
}

// It sends no receipts, and a customer's records go with their row.
async function nothing(): Promise<void> {}

export const standIn: PaymentProvider = {
  name: "the local stand-in",
  tables: standInTables,
  findPrice: async ({ lookupKey }) => lookupKey,
  createCustomer: async () => newStandInId(),
  updateEmail: nothing,
  setOwners: nothing,
  deleteCustomer: nothing,

  async setQuantity(id, quantity) {
    await changeRecord(id, { quantity });
    return true;
  },

  async fetchSubscriptions(customer) {
    const rows = await getDb()
      .select()
      .from(standInRecord)
      .where(eq(standInRecord.customerId, customer));
    return rows.map((row) =>
      row.cancelAt && row.cancelAt <= new Date() ? { ...row, status: "canceled" } : row,
    );
  },

  async cancelSubscription(id, when) {
    await getDb()
      .update(standInRecord)
      .set(when === "now" ? { status: "canceled" } : { cancelAt: standInRecord.currentPeriodEnd })
      .where(eq(standInRecord.id, id));
  },

  async openCheckout(customer, { priceId }) {
    return `${appUrl()}/billing/stand-in/${customer}?${new URLSearchParams({ price: priceId })}`;
  },

  openPortal: async (customer) => `${appUrl()}/billing/stand-in/${customer}`,
};
