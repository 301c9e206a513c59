// A session alone is too little for changing how an account is entered, or for deleting it:
// whoever stole the cookie could make the theft permanent.
import "server-only";
import { APIError, getSessionFromCtx } from "better-auth/api";
import { canSendMail } from "@/lib/mail";
import { checkPassword } from "../attempts";
import type { Context } from "../context";
import { type Account, findAccount } from "../email-links/store";
import { RECENT_SIGN_IN_SECONDS } from "../limits";
import { isLockedOut } from "../lockout";
import { findSecondFactor } from "./admit";

export const unauthorized = () =>
  new APIError("UNAUTHORIZED", { code: "UNAUTHORIZED", message: "Unauthorized" });

/**
 * The signed-in account, if the request's `password` is right. A user who has none, or who has a
 * second factor, must have signed in within the last few minutes.
 */
export async function confirmIdentity(ctx: Context): Promise<Account> {
  const found = await getSessionFromCtx(ctx, { disableRefresh: true });
  const owner = found && (await findAccount({ id: found.user.id }));
  if (!found || !owner || (await isLockedOut(owner.id))) throw unauthorized();

  const hasPassword = owner.passwordHash !== null;
  const isRecent = Date.now() - found.session.createdAt.getTime() < RECENT_SIGN_IN_SECONDS * 1000;
  if (!isRecent && (!hasPassword || (await findSecondFactor(owner.id)))) {
    throw new APIError("FORBIDDEN", { code: "SIGN_IN_AGAIN", message: "Sign in again" });
  }
  if (hasPassword) await checkPassword(ctx, owner, found.session.id);
  return owner;
}

/** The same, before a way in or a second factor is added. */
export async function confirmOwner(ctx: Context): Promise<Account> {
  const owner = await confirmIdentity(ctx);
  // The address may be somebody else's, who must be able to take the account back.
  if (owner.emailVerified || !canSendMail()) return owner;
  throw new APIError("FORBIDDEN", { code: "CONFIRM_ADDRESS_FIRST", message: "Not confirmed" });
}
