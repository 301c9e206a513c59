// Better Auth finds this table by its exported name, and columns by their property names.
import { boolean, integer, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import { user } from "@/lib/auth/schema";

export const twoFactor = pgTable("two_factor", {
  id: text("id").primaryKey(),
  userId: text("user_id")
    .notNull()
    .unique()
    .references(() => user.id, { onDelete: "cascade" }),
  /** Encrypted with BETTER_AUTH_SECRET. */
  secret: text("secret").notNull(),
  /** The hashes of the unused ones, as JSON. The column's name hides it from read-only logins. */
  backupCodes: text("backup_codes_secret").notNull(),
  /** False until the user has entered a first code. Only then is it on. */
  verified: boolean("verified").notNull().default(false),
  // Better Auth requires these two. Guesses are counted elsewhere: see attempts.ts.
  failedVerificationCount: integer("failed_verification_count").notNull().default(0),
  lockedUntil: timestamp("locked_until", { withTimezone: true }),
});
