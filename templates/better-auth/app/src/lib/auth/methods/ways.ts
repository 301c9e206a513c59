import "server-only";
import { APIError } from "better-auth/api";
import { and, eq, ne } from "drizzle-orm";
import { signInMethods } from "@/generated/sign-in-methods";
import { getDb, type Transaction } from "@/lib/db";
import { type Account, endLinks, findAccount, isPasswordOf } from "../email-links/store";
import { lockUser } from "../lock-user";
import { account, removedSignIn, session } from "../schema";
import { unauthorized } from "./identity";
import type { Reader, Way } from "./types";

export const PASSWORD = { id: "password", method: "email", label: "Password" };

export async function listWays(owner: Account, db: Reader = getDb()): Promise<Way[]> {
  const remove = (tx: Transaction) => tx.delete(account).where(isPasswordOf(owner.id));
  const ways: Way[] = owner.passwordHash ? [{ ...PASSWORD, remove }] : [];
  for (const method of signInMethods) ways.push(...((await method.listWays?.(owner, db)) ?? []));
  return ways;
}

export const isLastWay = (way: Way, ways: Way[]) =>
  !ways.some((other) => other !== way && !other.problem);

/** Changes to one user's ways take turns, so that each sees what the one before it left. */
function changeWays<Result>(
  userId: string,
  change: (tx: Transaction, owner: Account) => Promise<Result>,
): Promise<Result> {
  return getDb().transaction(async (tx) => {
    await lockUser(tx, userId);
    const owner = await findAccount({ id: userId }, tx);
    if (!owner) throw unauthorized();
    return change(tx, owner);
  });
}

export function removeWay(userId: string, wayId: string): Promise<Way> {
  return changeWays(userId, async (tx, owner) => {
    const ways = await listWays(owner, tx);
    const way = ways.find(({ id }) => id === wayId);
    if (!way) throw new APIError("NOT_FOUND", { code: "NO_SUCH_WAY", message: "Not found" });
    if (isLastWay(way, ways)) {
      throw new APIError("CONFLICT", { code: "LAST_WAY", message: "The last way to sign in" });
    }
    await way.remove(tx);
    return way;
  });
}

export async function addPassword(userId: string, password: string): Promise<void> {
  await changeWays(userId, async (tx, owner) => {
    if (owner.passwordHash) {
      throw new APIError("CONFLICT", { code: "PASSWORD_ALREADY_SET", message: "Already set" });
    }
    const id = crypto.randomUUID();
    await tx
      .insert(account)
      .values({ id, userId, accountId: userId, providerId: "credential", password });
  });
}

/** Whoever knew the old password may have added any of these, and nothing says which. */
export async function waysEndedByReset(owner: Account, db: Reader = getDb()): Promise<Way[]> {
  return (await listWays(owner, db)).filter((way) => way.id !== PASSWORD.id && !way.needsInbox);
}

export const labelsOf = (ways: Way[]) => [...new Set(ways.map(({ label }) => label))];

/** Removes those ways, and returns them. After a takeover, what the former holder removed is back. */
export function endWaysAfterReset(userId: string, isTakeover: boolean): Promise<Way[]> {
  return changeWays(userId, async (tx, owner) => {
    const ways = await waysEndedByReset(owner, tx);
    for (const way of ways) await way.remove(tx);
    // Also those of a provider that is not installed now, and may be again.
    await tx
      .delete(account)
      .where(and(eq(account.userId, userId), ne(account.providerId, "credential")));
    if (isTakeover) await tx.delete(removedSignIn).where(eq(removedSignIn.userId, userId));
    await tx.delete(session).where(eq(session.userId, userId));
    return ways;
  });
}

/** Signs out the other devices, and ends the links that they may have asked for. */
export async function endOtherAccess(current: { id: string; userId: string }): Promise<void> {
  await getDb()
    .delete(session)
    .where(and(eq(session.userId, current.userId), ne(session.id, current.id)));
  await endLinks(current.userId);
}

// Some methods need nothing but the account's address. Removing one has to be remembered, or its
// next use would bring it back.
const removal = (userId: string, method: string) =>
  and(eq(removedSignIn.userId, userId), eq(removedSignIn.method, method));

export async function wasRemoved(userId: string, method: string, db: Reader = getDb()) {
  return (await db.select().from(removedSignIn).where(removal(userId, method))).length > 0;
}

export async function rememberRemoval(tx: Transaction, userId: string, method: string) {
  await tx.insert(removedSignIn).values({ userId, method }).onConflictDoNothing();
}

/** Says whether there was one. */
export async function forgetRemoval(userId: string, method: string): Promise<boolean> {
  const rows = await getDb().delete(removedSignIn).where(removal(userId, method)).returning();
  return rows.length > 0;
}
