import "server-only";
import { generateRandomString } from "better-auth/crypto";
import { and, eq } from "drizzle-orm";
import { findAccount } from "@/lib/auth/email-links/store";
import { tellOwner } from "@/lib/auth/methods/announce";
import { session } from "@/lib/auth/schema";
import { hashToken, isToken } from "@/lib/auth/tokens";
import { getDb } from "@/lib/db";
import { twoFactor } from "./schema";

const isOnFor = (userId: string) => and(eq(twoFactor.userId, userId), eq(twoFactor.verified, true));

/** Undefined while it is off, or only half set up. */
export async function findTwoFactor(userId: string) {
  const [row] = await getDb()
    .select({ backupCodes: twoFactor.backupCodes })
    .from(twoFactor)
    .where(isOnFor(userId));
  if (!row) return;
  const hashes: string[] = JSON.parse(row.backupCodes);
  return { backupCodesLeft: hashes.length };
}

/** Each has 75 random bits, so a fast hash is enough. Letters only, as 0 and 1 are misread. */
export function newBackupCodes(): string[] {
  const group = () => generateRandomString(4, "a-z");
  return Array.from({ length: 10 }, () => [group(), group(), group(), group()].join("-"));
}

export const hashBackupCode = (code: string) => hashToken(code.toLowerCase().replace(/[\s-]/g, ""));

/** Hashed, where Better Auth would encrypt, so that they outlive a change of BETTER_AUTH_SECRET. */
export function storedBackupCodes(codesOrHashes: string[]): string {
  return JSON.stringify(codesOrHashes.map((code) => (isToken(code) ? code : hashBackupCode(code))));
}

/** Undefined if it is off. */
export async function replaceBackupCodes(userId: string): Promise<string[] | undefined> {
  const codes = newBackupCodes();
  const changed = await getDb()
    .update(twoFactor)
    .set({ backupCodes: storedBackupCodes(codes) })
    .where(isOnFor(userId))
    .returning({ id: twoFactor.id });
  return changed.length > 0 ? codes : undefined;
}

/** Turns it off without any proof, so only a script calls it. */
export async function resetTwoFactor(email: string): Promise<void> {
  const owner = await findAccount({ email });
  if (!owner) throw new Error("No account has that address.");
  await getDb().transaction(async (tx) => {
    const removed = await tx.delete(twoFactor).where(isOnFor(owner.id)).returning();
    if (removed.length === 0)
      throw new Error("That account does not use two-factor authentication.");
    await tx.delete(session).where(eq(session.userId, owner.id));
  });
  await tellOwner(owner.id, "We turned off two-factor authentication for your account.");
}
