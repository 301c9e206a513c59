import "server-only";
import { and, eq } from "drizzle-orm";
import { getDb } from "@/lib/db";
import { user } from "../schema";
import { hashToken, newToken } from "../tokens";
import { linkPath } from "./send";
import { findAccount, saveLink, stateOf } from "./store";
import { unfinishedSignUp } from "./unconfirmed";

/**
 * For somebody who has proved an address in another way than our own link, and is about to be
 * signed in by it. An unconfirmed account at that address may be theirs or a stranger's.
 *
 * One that nobody has been inside is deleted. For any other, this returns the page to send them to
 * instead. There they give its password and keep everything, or are warned and take it over.
 */
export async function claimAddress(email: string, next: string): Promise<string | undefined> {
  await getDb()
    .delete(user)
    .where(and(eq(user.email, email), unfinishedSignUp()));
  const owner = await findAccount({ email });
  if (!owner || owner.emailVerified) return;
  const token = newToken();
  const request = { purpose: "confirm", email, next } as const;
  await saveLink(hashToken(token), { request, userId: owner.id, accountState: stateOf(owner) });
  return linkPath(token);
}
