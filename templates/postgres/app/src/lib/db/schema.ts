// Your own tables go here. `setup` writes and applies a migration for whatever you add.
//
//   import { pgTable, text, timestamp, uuid } from "drizzle-orm/pg-core";
//
//   export const note = pgTable("note", {
//     id: uuid("id").primaryKey().defaultRandom(),
//     body: text("body").notNull(),
//     createdAt: timestamp("created_at", { withTimezone: true }).notNull().defaultNow(),
//   });

export {};
