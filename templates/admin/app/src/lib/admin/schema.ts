// Tables of their own, not columns of `user`: no request to Better Auth can write to these.
import { bigint, index, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import { user } from "@/lib/auth/schema";

const createdAt = () => timestamp("created_at", { withTimezone: true }).notNull().defaultNow();
const oneUser = () =>
  text("user_id")
    .primaryKey()
    .references(() => user.id, { onDelete: "cascade" });

export const siteAdmin = pgTable("site_admin", { userId: oneUser(), createdAt: createdAt() });

export const adminSuspension = pgTable("admin_suspension", {
  userId: oneUser(),
  reason: text("reason").notNull(),
  createdAt: createdAt(),
});

/** Only ever added to. It has no foreign keys, so that deleting an account erases none of it. */
export const adminAudit = pgTable(
  "admin_audit",
  {
    id: bigint("id", { mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    action: text("action").notNull(),
    /** Both are null for the command line. */
    actorId: text("actor_id"),
    actorEmail: text("actor_email"),
    targetId: text("target_id").notNull(),
    reason: text("reason"),
    createdAt: createdAt(),
  },
  (table) => [index("admin_audit_target_id_idx").on(table.targetId, table.id)],
);
