import { index, pgTable, text, timestamp, uuid } from "drizzle-orm/pg-core";
import { user } from "@/lib/auth/schema";

const time = (name: string) => timestamp(name, { withTimezone: true });

export const apiKey = pgTable(
  "api_key",
  {
    id: uuid("id").primaryKey().defaultRandom(),
    userId: text("user_id")
      .notNull()
      .references(() => user.id, { onDelete: "cascade" }),
    name: text("name").notNull(),
    keyHash: text("key_hash").notNull().unique(),
    /** The prefix and the last four characters, by which its owner can tell it from the others. */
    hint: text("hint").notNull(),
    createdAt: time("created_at").notNull().defaultNow(),
    expiresAt: time("expires_at"),
    lastUsedAt: time("last_used_at"),
  },
  (table) => [index("api_key_user_id_idx").on(table.userId)],
);
