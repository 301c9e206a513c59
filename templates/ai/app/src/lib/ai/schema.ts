import {
  index,
  integer,
  json,
  pgTable,
  primaryKey,
  text,
  timestamp,
  uuid,
} from "drizzle-orm/pg-core";
import { ownerColumn } from "@/lib/auth/owner";
import { user } from "@/lib/auth/schema";
import type { ChatMessage } from "./messages";

export const chatConversation = pgTable(
  "chat_conversation",
  {
    id: uuid("id").primaryKey(),
    userId: text("user_id")
      .notNull()
      .references(() => user.id, { onDelete: "cascade" }),
    title: text("title").notNull(),
    updatedAt: timestamp("updated_at", { withTimezone: true }).notNull().defaultNow(),
  },
  (table) => [index("chat_conversation_user_id_idx").on(table.userId, table.updatedAt)],
);

/** A question and its answer. There is no column for a role, so a request cannot choose one. */
export const chatTurn = pgTable(
  "chat_turn",
  {
    conversationId: uuid("conversation_id")
      .notNull()
      .references(() => chatConversation.id, { onDelete: "cascade" }),
    position: integer("position").notNull(),
    /** The browser's id for the question. The same id again is a retry. */
    id: text("id").notNull(),
    question: text("question").notNull(),
    /** The latest attempt at an answer. An earlier one that ends later is not saved. */
    attemptId: uuid("attempt_id").notNull(),
    // Not jsonb, which rejects a NUL or half a surrogate pair. A stream can hold either.
    answer: json("answer").$type<ChatMessage>(),
  },
  (table) => [primaryKey({ columns: [table.conversationId, table.position] })],
);

/** Counted apart from the conversations, so that deleting them does not reset it. */
export const chatUsage = pgTable("chat_usage", {
  userId: ownerColumn().primaryKey(),
  until: timestamp("until", { withTimezone: true }).notNull(),
  messages: integer("messages").notNull(),
});
