import "server-only";
import type { BetterAuthPlugin } from "better-auth";
import { APIError, createAuthEndpoint, createAuthMiddleware } from "better-auth/api";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { addressObservers } from "@/generated/address-observers";
import { resetCleanups } from "@/generated/reset-cleanups";
import { getDb } from "@/lib/db";
import { appUrl } from "@/lib/env";
import { emit } from "@/lib/events";
import { noAccountEmail } from "./address-emails";
import { forgetGuesses } from "./attempts";
import type { Context } from "./context";
import { sendCounted } from "./counted-mail";
import { type Account, endLinks, findAccount } from "./email-links/store";
import { describeUnconfirmed } from "./email-links/unconfirmed";
import { authEvents } from "./events";
import { limits, linkLifetimes } from "./limits";
import { findSecondFactor } from "./methods/admit";
import { tellOwner } from "./methods/announce";
import { endWaysAfterReset, labelsOf, waysEndedByReset } from "./methods/ways";
import { nextParameter, safeNext, withNext } from "./redirects";
import { resetEmail } from "./reset-email";
import * as schema from "./schema";
import { newToken } from "./tokens";

/** An account as it was before its password was replaced. */
type Owner = Omit<Account, "passwordHash">;

/** Where Better Auth's /reset-password looks for a token. */
const identifierOf = (token: string) => `reset-password:${token}`;

/**
 * Replaces Better Auth's endpoint of this name, which answers "check your email" even if sending
 * failed. Here a message goes out whether or not the address has an account, and only its words
 * differ. So the page can say that sending failed, and reveal nobody's account by it.
 */
const requestPasswordReset = createAuthEndpoint(
  "/request-password-reset",
  {
    method: "POST",
    body: z.object({ email: z.email().max(limits.emailMax).toLowerCase() }),
    query: z.object({ next: z.unknown().optional() }).optional(),
  },
  async ({ body: { email }, query, context }) => {
    const next = safeNext(query?.next);
    const owner = await findAccount({ email });
    await sendCounted("reset", email, async () => {
      if (!owner) return noAccountEmail(email, appUrl() + withNext("/sign-up", next));
      const token = newToken();
      await context.internalAdapter.createVerificationValue({
        identifier: identifierOf(token),
        value: owner.id,
        expiresAt: new Date(Date.now() + linkLifetimes.reset * 1000),
      });
      // Browsers never send a fragment, so the token stays out of access logs and Referer headers.
      const fragment = new URLSearchParams({ token, ...nextParameter(next) });
      return resetEmail(email, `${appUrl()}/reset-password#${fragment}`);
    });
    return { status: true };
  },
);

/** The id of the user whose reset link this is, if it is still open. */
async function findResetUserId({ context }: Context, token: unknown): Promise<string | undefined> {
  if (typeof token !== "string" || !/^\w+$/.test(token)) return;
  const found = await context.internalAdapter.findVerificationValue(identifierOf(token));
  return found && found.expiresAt > new Date() ? found.value : undefined;
}

/** Lets the reset page say that a link is dead, or what it will do. It uses nothing up. */
const checkResetLink = createAuthEndpoint(
  "/check-reset-link",
  { method: "POST", body: z.object({ token: z.string() }) },
  async (ctx) => {
    const userId = await findResetUserId(ctx, ctx.body.token);
    const owner = userId && (await findAccount({ id: userId }));
    if (!owner) return { isOpen: false };
    return {
      isOpen: true,
      unconfirmed: await describeUnconfirmed(owner.id),
      removes: labelsOf(await waysEndedByReset(owner)),
      needsCode: (await findSecondFactor(owner.id)) !== undefined,
    };
  },
);

/** For an unconfirmed account the form also sends a name, since a stranger may have chosen its own. */
const saveName = createAuthMiddleware(async (ctx) => {
  const userId = ctx.body?.name && (await findResetUserId(ctx, ctx.body.token));
  if (userId) await ctx.context.internalAdapter.updateUser(userId, { name: ctx.body.name });
});

export const resetLinks = {
  id: "reset-links",
  endpoints: { requestPasswordReset, checkResetLink },
  hooks: { before: [{ matcher: ({ path }) => path === "/reset-password", handler: saveName }] },
} satisfies BetterAuthPlugin;

/** Ends what the old password gave access to. A second factor stays: an inbox must not turn it off. */
export async function afterPasswordReplaced({ id, email, emailVerified }: Owner): Promise<void> {
  const ways = await endWaysAfterReset(id, !emailVerified);
  for (const { method } of ways) emit(authEvents, "sign_in_method_removed", id, { method });
  const removed = labelsOf(ways);
  for (const cleanup of resetCleanups) {
    const label = await cleanup(id);
    if (label) removed.push(label);
  }
  await forgetGuesses(email);
  if (removed.length > 0) {
    await tellOwner(
      id,
      `Your account has a new password. In case somebody else added them, these were removed: ${removed.join(", ")}. Once you have signed in, you can add your own again.`,
    );
  }
  if (emailVerified) return;
  // A stranger may have had the account, and given a vendor their own address for its invoices.
  for (const observe of addressObservers) await observe(id);
}

export async function afterReset({ user }: { user: Owner }): Promise<void> {
  // The link arrived, which proves the address.
  await getDb().update(schema.user).set({ emailVerified: true }).where(eq(schema.user.id, user.id));
  await endLinks(user.id);
  await afterPasswordReplaced(user);
  emit(authEvents, "password_reset", user.id, {});
}

/**
 * Runs in a password change's transaction. The session was checked before the slow hashing, and the
 * address's owner may have taken the account since. Writing the user's row waits for that to end.
 */
export async function refuseIfHandedOver({ context }: Context): Promise<void> {
  const before = context.session?.user;
  if (!before || before.emailVerified) return;
  const now = await context.internalAdapter.updateUser(before.id, { updatedAt: new Date() });
  if (now?.emailVerified) throw new APIError("UNAUTHORIZED", { message: "Unauthorized" });
}
