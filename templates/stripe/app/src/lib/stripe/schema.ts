import { index, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import { user } from "@/lib/auth/schema";

export const stripeCustomer = pgTable("stripe_customer", {
  id: text("id").primaryKey(),
  userId: text("user_id")
    .notNull()
    .unique()
    .references(() => user.id, { onDelete: "cascade" }),
});

/** A copy of Stripe's subscriptions. Only syncCustomer writes it. */
export const subscription = pgTable(
  "subscription",
  {
    id: text("id").primaryKey(),
    customerId: text("customer_id")
      .notNull()
      .references(() => stripeCustomer.id, { onDelete: "cascade" }),
    // Text, not an enum: Stripe may add a status at any time.
    status: text("status").notNull(),
    lookupKey: text("lookup_key"),
    currentPeriodEnd: timestamp("current_period_end", { withTimezone: true }),
    cancelAt: timestamp("cancel_at", { withTimezone: true }),
    createdAt: timestamp("created_at", { withTimezone: true }).notNull(),
  },
  (table) => [index("subscription_customer_id_idx").on(table.customerId)],
);

export type Subscription = typeof subscription.$inferSelect;
