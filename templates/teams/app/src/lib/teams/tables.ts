// Your tables that belong to a team go here. The notes fill a team's first page until you replace it.
import { index, pgTable, text, timestamp, uuid } from "drizzle-orm/pg-core";
import { user } from "@/lib/auth/schema";
import { teamColumn } from "./schema";

export const teamNote = pgTable(
  "team_note",
  {
    id: uuid("id").primaryKey().defaultRandom(),
    teamId: teamColumn(),
    // The row is the team's, so it outlives its author's account.
    authorId: text("author_id").references(() => user.id, { onDelete: "set null" }),
    body: text("body").notNull(),
    createdAt: timestamp("created_at", { withTimezone: true }).notNull().defaultNow(),
  },
  (table) => [
    index("team_note_team_id_idx").on(table.teamId, table.createdAt),
    index("team_note_author_id_idx").on(table.authorId),
  ],
);
