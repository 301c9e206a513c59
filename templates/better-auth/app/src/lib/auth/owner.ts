// Schema files import this, and drizzle-kit loads those outside Next.js: so no "server-only".
import { and, eq, type SQL } from "drizzle-orm";
import { type PgColumn, text } from "drizzle-orm/pg-core";
import { user } from "./schema";

/**
 * The id of a user whom the server has identified. A plain string is refused in its place, so an
 * id that a request sent cannot choose whose rows are read or written.
 */
export type UserId = string & {
  readonly "AUTH-2: an id from a request could be anybody's. Pass user.id from the session": true;
};

/**
 * For code with no session, such as a job, a webhook or a clean-up: an id that the server itself
 * stored earlier. Never pass it anything that a request sent.
 */
export function storedUserId(id: string): UserId {
  return id as UserId;
}

/** `userId: ownerColumn()` gives each row an owner, and deletes it with their account. */
export function ownerColumn() {
  return text("user_id")
    .$type<UserId>()
    .notNull()
    .references(() => user.id, { onDelete: "cascade" });
}

/** The `where` of every query on a user's table: `ownedBy(note, user.id, eq(note.id, id))`. */
export function ownedBy(
  table: { userId: PgColumn },
  userId: UserId,
  ...conditions: (SQL | undefined)[]
): SQL | undefined {
  return and(eq(table.userId, userId), ...conditions);
}
