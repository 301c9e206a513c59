// A locked-out user gets no session, but may have something to settle, such as a subscription.
// When their sign-in is refused they get a short-lived cookie that says who they are. Only
// `getLockedOutUser` reads it, so it opens nothing that does not ask for it.
import "server-only";
import { APIError } from "better-auth/api";
import { and, eq, gt } from "drizzle-orm";
import { cookies } from "next/headers";
import { getDb } from "@/lib/db";
import { appUrl } from "@/lib/env";
import type { Context } from "./context";
import { isLockedOut } from "./lockout";
import { user, verification } from "./schema";
import { hashToken, isToken, newToken } from "./tokens";

const COOKIE = "lockout_pass";
const SECONDS = 15 * 60;

const identifierOf = (token: string) => `lockout-pass:${hashToken(token)}`;

/** The answer to a locked-out user who has proved who they are. It sets the cookie. */
export async function lockedOutError(ctx: Context | null, userId: string): Promise<APIError> {
  const token = newToken();
  await getDb()
    .insert(verification)
    .values({
      id: crypto.randomUUID(),
      identifier: identifierOf(token),
      value: userId,
      expiresAt: new Date(Date.now() + SECONDS * 1000),
    });
  const secure = appUrl().startsWith("https:");
  ctx?.setCookie(COOKIE, token, {
    maxAge: SECONDS,
    path: "/",
    httpOnly: true,
    sameSite: "lax",
    secure,
  });
  return new APIError("FORBIDDEN", { code: "LOCKED_OUT", message: "Account suspended" });
}

/** The user who just tried to sign in with this browser and is still locked out, or null. */
export async function getLockedOutUser(): Promise<{ id: string; email: string } | null> {
  const token = (await cookies()).get(COOKIE)?.value;
  if (!isToken(token)) return null;
  const [found] = await getDb()
    .select({ id: user.id, email: user.email })
    .from(verification)
    .innerJoin(user, eq(user.id, verification.value))
    .where(
      and(eq(verification.identifier, identifierOf(token)), gt(verification.expiresAt, new Date())),
    );
  return found && (await isLockedOut(found.id)) ? found : null;
}
