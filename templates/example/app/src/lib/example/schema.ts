// Your own tables go in src/lib/db/schema.ts, where `setup` finds them.
import { index, pgTable, text, timestamp, uuid } from "drizzle-orm/pg-core";
import { ownerColumn } from "@/lib/auth/owner";

export const exampleProject = pgTable(
  "example_project",
  {
    id: uuid("id").primaryKey().defaultRandom(),
    userId: ownerColumn(),
    name: text("name").notNull(),
    description: text("description"),
    createdAt: timestamp("created_at", { withTimezone: true }).notNull().defaultNow(),
  },
  (table) => [index("example_project_user_id_idx").on(table.userId, table.createdAt)],
);
