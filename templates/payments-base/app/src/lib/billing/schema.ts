import {
  type AnyPgColumn,
  boolean,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  timestamp,
  uuid,
} from "drizzle-orm/pg-core";
import { user } from "@/lib/auth/schema";

/** Somebody who manages billing, and may be sent its receipts. */
export type Contact = { id: string; email: string; emailVerified: boolean };

function defineSubscriptions(name: string, customerId: () => AnyPgColumn) {
  return pgTable(
    name,
    {
      id: text("id").primaryKey(),
      customerId: text("customer_id").notNull().references(customerId, { onDelete: "cascade" }),
      // Text, not an enum: a provider may add a status at any time.
      status: text("status").notNull(),
      lookupKey: text("lookup_key"),
      currentPeriodEnd: timestamp("current_period_end", { withTimezone: true }),
      cancelAt: timestamp("cancel_at", { withTimezone: true }),
      createdAt: timestamp("created_at", { withTimezone: true }).notNull(),
      /** How many times the price is charged. */
      quantity: integer("quantity").notNull().default(1),
      /** As the provider has it. A former price may be flat where the plan's current one is not. */
      perSeat: boolean("per_seat").notNull().default(false),
      /** Whom our checkout offered a trial. Null for one that was given in the vendor's dashboard. */
      trialFor: text("trial_for"),
    },
    (table) => [index(`${name}_customer_id_idx`).on(table.customerId)],
  );
}

/** One provider's customers, and a copy of their subscriptions. Only syncCustomer writes that. */
export function defineBillingTables(customers: string, subscriptions: string) {
  const customer = pgTable(customers, {
    id: text("id").primaryKey(),
    /** Null for a team's customer. */
    userId: text("user_id")
      .unique()
      .references(() => user.id, { onDelete: "cascade" }),
    /** Goes up each time the customer's subscriptions are stored. See syncCustomer. */
    version: integer("version").notNull().default(0),
    /** A checkout was opened, and no new subscription has appeared since. */
    checkoutPending: boolean("checkout_pending").notNull().default(false),
    /** The user's new address, until the provider has accepted it. */
    unsentEmail: text("unsent_email"),
    /** No foreign key: the app may have no teams, and the row must stay until billing has ended. */
    forTeam: uuid("for_team").unique(),
    /** The team's owners when the provider was last told. The first gets the receipts. */
    owners: jsonb("owners").$type<Contact[]>().notNull().default([]),
    /** The provider may be behind the team, and is tried again from this time. See syncTeam. */
    retryAt: timestamp("retry_at", { withTimezone: true }),
  });
  return { customer, subscription: defineSubscriptions(subscriptions, () => customer.id) };
}

export type BillingTables = ReturnType<typeof defineBillingTables>;

// Each provider has its own tables, so that one's ids never reach the other. All are declared here,
// whichever is installed, and those of one that you never used stay empty. In the provider's own
// folder they would leave the schema at a swap, and the next migration would drop its subscribers.
// One shared pair would take a migration that renames tables and changes their keys, on live rows.
export const billingTables = {
  stripe: defineBillingTables("stripe_customer", "subscription"),
  polar: defineBillingTables("polar_customer", "polar_subscription"),
};

export const { customer: stripeCustomer, subscription } = billingTables.stripe;
export const { customer: polarCustomer, subscription: polarSubscription } = billingTables.polar;

/** Read only while the stand-in is on, so a copy of a developer's database grants nothing. */
export const standInTables = defineBillingTables("stand_in_customer", "stand_in_subscription");
export const { customer: standInCustomer, subscription: standInSubscription } = standInTables;
/** What a real provider would keep on its own side. */
export const standInRecord = defineSubscriptions("stand_in_record", () => standInCustomer.id);

/** Who has had a trial. It outlives a team and an account, so that a new one earns no other. */
export const usedTrial = pgTable(
  "used_trial",
  {
    /** A user's id, a keyed hash of their address, or the id of a subscription whose trial counted. */
    key: text("key").notNull(),
    atStandIn: boolean("at_stand_in").notNull(),
  },
  (table) => [primaryKey({ columns: [table.key, table.atStandIn] })],
);

export type Customer = typeof stripeCustomer.$inferSelect;
export type Subscription = typeof subscription.$inferSelect;
