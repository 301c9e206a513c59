import { sql } from "drizzle-orm";
import { bigint, index, pgTable, text, timestamp, uuid } from "drizzle-orm/pg-core";
import { user } from "@/lib/auth/schema";

/** A row is written before its object can exist, and removed only after the object is gone. */
export const storedFile = pgTable(
  "stored_file",
  {
    id: uuid("id").primaryKey().defaultRandom(),
    // Not a cascade, which would leave objects that nothing points to. See `sweep` in files.ts.
    userId: text("user_id").references(() => user.id, { onDelete: "set null" }),
    name: text("name").notNull(),
    size: bigint("size", { mode: "number" }).notNull(),
    state: text("state", { enum: ["uploading", "ready", "deleted"] }).notNull(),
    createdAt: timestamp("created_at", { withTimezone: true }).notNull().defaultNow(),
  },
  (table) => [
    index("stored_file_user_id_idx").on(table.userId),
    index("stored_file_leftover_idx")
      .on(table.createdAt)
      .where(sql`state <> 'ready' or user_id is null`),
  ],
);

export type StoredFile = typeof storedFile.$inferSelect;
