import "server-only";
import { desc, eq, ilike, or } from "drizzle-orm";
import { lineOf } from "@/lib/auth/input";
import { user } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import { adminLimits } from "./limits";
import { readPage } from "./paging";
import { adminSuspension, siteAdmin } from "./schema";

export type UserRow = NonNullable<Awaited<ReturnType<typeof findUser>>>;

function selectUsers() {
  return getDb()
    .select({
      id: user.id,
      name: user.name,
      email: user.email,
      emailVerified: user.emailVerified,
      createdAt: user.createdAt,
      adminSince: siteAdmin.createdAt,
      suspendedAt: adminSuspension.createdAt,
      suspendedFor: adminSuspension.reason,
    })
    .from(user)
    .leftJoin(siteAdmin, eq(siteAdmin.userId, user.id))
    .leftJoin(adminSuspension, eq(adminSuspension.userId, user.id));
}

/** Newest first. `search` is part of a name or an address, or a whole id. */
export async function searchUsers(search: string, page: unknown) {
  // No name or address is that long or holds a control character, and PostgreSQL refuses a NUL.
  if (search && !lineOf(search, adminLimits.searchMax))
    return readPage<UserRow>(1, 0, async () => []);
  const pattern = `%${search.replace(/[\\%_]/g, "\\$&")}%`;
  const where = search
    ? or(ilike(user.email, pattern), ilike(user.name, pattern), eq(user.id, search))
    : undefined;
  return readPage(page, await getDb().$count(user, where), (limit, offset) =>
    selectUsers()
      .where(where)
      .orderBy(desc(user.createdAt), desc(user.id))
      .limit(limit)
      .offset(offset),
  );
}

export async function findUser(userId: unknown) {
  const id = lineOf(userId, adminLimits.searchMax);
  if (!id) return;
  const [found] = await selectUsers().where(eq(user.id, id));
  return found;
}
