import "server-only";
import { desc, eq } from "drizzle-orm";
import { ownedBy, storedUserId, type UserId } from "@/lib/auth/owner";
import { user } from "@/lib/auth/schema";
import { hashToken, isToken, newToken } from "@/lib/auth/tokens";
import { getDb } from "@/lib/db";
import { enforceLimit } from "@/lib/plan-limits";
import type { PlanRefusal } from "@/lib/plan-limits/types";
import { keyLimits } from "./limits";
import { apiKey } from "./schema";

/** Lets people and secret scanners recognise a key. Changing it ends every existing one. */
const PREFIX = "apk_";
const DAY_MS = 86_400_000;

const limit = {
  name: "apiKeys",
  fallback: keyLimits.keysPerUser,
  hint: "Revoke one first.",
} as const;

export const isExpired = ({ expiresAt }: { expiresAt: Date | null }) =>
  expiresAt !== null && expiresAt <= new Date();

export function listKeys(userId: UserId) {
  const { id, name, hint, createdAt, expiresAt, lastUsedAt } = apiKey;
  return getDb()
    .select({ id, name, hint, createdAt, expiresAt, lastUsedAt })
    .from(apiKey)
    .where(ownedBy(apiKey, userId))
    .orderBy(desc(createdAt), desc(id));
}

/** Returns the key, which exists nowhere else, or a refusal if the user has too many. */
export function issueKey(
  userId: UserId,
  name: string,
  days: number | null,
  id: string = crypto.randomUUID(),
): Promise<string | PlanRefusal> {
  return getDb().transaction(async (tx) => {
    const count = () => tx.$count(apiKey, ownedBy(apiKey, userId));
    const refusal = await enforceLimit(tx, userId, limit, count);
    if (refusal) return refusal;
    const key = PREFIX + newToken();
    await tx.insert(apiKey).values({
      id,
      userId,
      name,
      keyHash: hashToken(key),
      hint: `${PREFIX}…${key.slice(-4)}`,
      expiresAt: days === null ? null : new Date(Date.now() + days * DAY_MS),
    });
    return key;
  });
}

/** Says whether the user had that key. */
export async function deleteKey(userId: UserId, id: string): Promise<boolean> {
  const deleted = await getDb()
    .delete(apiKey)
    .where(ownedBy(apiKey, userId, eq(apiKey.id, id)))
    .returning({ id: apiKey.id });
  return deleted.length > 0;
}

/** After a password reset: whoever knew the old password could have made a key with it. */
export async function deleteAllKeys(userId: string): Promise<string | undefined> {
  const deleted = await getDb()
    .delete(apiKey)
    .where(ownedBy(apiKey, storedUserId(userId)))
    .returning({ id: apiKey.id });
  return deleted.length > 0 ? "API keys" : undefined;
}

/** The stored key and its owner, expired or not. */
export async function findKey(key: string) {
  if (!key.startsWith(PREFIX) || !isToken(key.slice(PREFIX.length))) return;
  const { id, expiresAt, lastUsedAt } = apiKey;
  const { name, email, emailVerified, createdAt } = user;
  const owner = { id: user.id, name, email, emailVerified, createdAt };
  const [found] = await getDb()
    .select({ id, expiresAt, lastUsedAt, owner })
    .from(apiKey)
    .innerJoin(user, eq(user.id, apiKey.userId))
    .where(eq(apiKey.keyHash, hashToken(key)));
  return found && { ...found, owner: { ...found.owner, id: storedUserId(found.owner.id) } };
}

/** Writes at most once a minute, so that a busy key does not turn every read into a write. */
export async function noteUse({ id, lastUsedAt }: { id: string; lastUsedAt: Date | null }) {
  if (lastUsedAt && Date.now() - lastUsedAt.getTime() < 60_000) return;
  // All users: the id is that of the key which findKey has just found.
  await getDb().update(apiKey).set({ lastUsedAt: new Date() }).where(eq(apiKey.id, id));
}
