// Limits for each account. Better Auth's own are for each IP address, which a caller can change.
import "server-only";
import { APIError, getSessionFromCtx } from "better-auth/api";
import type { Context } from "./context";
import { clearCount, countCall, uncountCall } from "./counter";
import { attemptLimits, limits } from "./limits";
import { hashToken } from "./tokens";

const YEAR = 365 * 24 * 60 * 60;
const CHECKS_PASSWORD = ["/change-password", "/verify-password"];

const accountOf = (email: string) => hashToken(email.toLowerCase());
const guesses = (email: string, isKnown: boolean) => `sign-in ${accountOf(email)} ${isKnown}`;

// A browser that has signed in to the account before has an allowance of its own. Otherwise
// anybody who knows an address could keep its owner out, by guessing wrong on purpose.
const knownCookie = ({ context }: Context) =>
  context.createAuthCookie("known_account", { maxAge: YEAR, path: "/api/auth" });

async function isKnownBrowser(ctx: Context, email: string): Promise<boolean> {
  const known = await ctx.getSignedCookie(knownCookie(ctx).name, ctx.context.secret);
  return known === accountOf(email);
}

async function take(subject: string, code: string): Promise<void> {
  if ((await countCall(subject, attemptLimits.passwords)).allowed) return;
  throw new APIError("TOO_MANY_REQUESTS", { code, message: "Too many attempts" });
}

/** For a password that is asked for after signing in, or with a link. Throws once over the limit. */
export function countPasswordAttempt(subject: string): Promise<void> {
  return take(`password ${subject}`, "TOO_MANY_PASSWORDS");
}

export async function isAccountPassword(
  { context }: Context,
  { passwordHash }: { passwordHash: string | null },
  password: string,
): Promise<boolean> {
  return passwordHash !== null && context.password.verify({ hash: passwordHash, password });
}

export const wrongPassword = () =>
  new APIError("BAD_REQUEST", { code: "INVALID_PASSWORD", message: "Invalid password" });

/** Throws unless the request's `password` is the account's. Only a wrong one counts for `subject`. */
export async function checkPassword(
  ctx: Context,
  owner: { passwordHash: string | null },
  subject: string,
): Promise<void> {
  const password: unknown = ctx.body?.password;
  if (typeof password !== "string" || password.length > limits.passwordMax) throw wrongPassword();
  await countPasswordAttempt(subject);
  if (!(await isAccountPassword(ctx, owner, password))) throw wrongPassword();
  await uncountCall(`password ${subject}`);
}

/** Counts before the password is checked, and alike for an address that has no account. */
export async function limitAttempts(ctx: Context): Promise<void> {
  const email: unknown = ctx.body?.email;
  if (ctx.path === "/sign-in/email" && typeof email === "string") {
    await take(guesses(email, await isKnownBrowser(ctx, email)), "TOO_MANY_SIGN_INS");
  } else if (CHECKS_PASSWORD.includes(ctx.path)) {
    const found = await getSessionFromCtx(ctx, { disableRefresh: true });
    if (found) await countPasswordAttempt(found.session.id);
  }
}

/** After a sign-up or a sign-in that worked. */
export async function rememberBrowser(ctx: Context, email: string): Promise<void> {
  await clearCount(guesses(email, await isKnownBrowser(ctx, email)));
  const { name, attributes } = knownCookie(ctx);
  await ctx.setSignedCookie(name, accountOf(email), ctx.context.secret, attributes);
}

/** After a reset, so that the new password works at once. */
export async function forgetGuesses(email: string): Promise<void> {
  for (const isKnown of [false, true]) await clearCount(guesses(email, isKnown));
}
