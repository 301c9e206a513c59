// Better Auth stores a link, uses it up and signs its user in. This decides who may open one.
import "server-only";
import { APIError } from "better-auth/api";
import type { Context } from "@/lib/auth/context";
import { sendCounted } from "@/lib/auth/counted-mail";
import { invalidLink } from "@/lib/auth/email-links/apply";
import { claimAddress } from "@/lib/auth/email-links/claim";
import { findAccount, stateOf } from "@/lib/auth/email-links/store";
import { signInOf } from "@/lib/auth/methods/admit";
import { wasRemoved } from "@/lib/auth/methods/ways";
import { nextParameter, safeNext } from "@/lib/auth/redirects";
import { hashToken, newToken } from "@/lib/auth/tokens";
import { appUrl } from "@/lib/env";
import { usesOutbox } from "@/lib/mail";
import { signInEmail } from "./email";
import { ADDRESS_HEADER, LINK_MINUTES, TOKEN_HEADER } from "./protocol";

export const METHOD = "magic-link";

/** Ends in a hash of the account's state, so that a new password or address ends the link. */
export async function tokenFor(email: string, random = newToken()): Promise<string> {
  const owner = await findAccount({ email });
  const state = owner?.emailVerified ? stateOf(owner) : "";
  return `${random}_${hashToken(random + state).slice(0, 16)}`;
}

/** Names the address for which this browser asked. */
const requestCookie = ({ context }: Context) =>
  context.createAuthCookie("magic_link", { maxAge: LINK_MINUTES * 60 });

/** The same message goes out whether or not the address has an account. */
export async function sendLink(ctx: Context, email: string, token: string) {
  const fragment = new URLSearchParams({ token, ...nextParameter(ctx.query?.next) });
  const url = `${appUrl()}/sign-in/link/open#${fragment}`;
  await sendCounted("sign-in", email, async () => signInEmail(email, url));
  const { name, attributes } = requestCookie(ctx);
  await ctx.setSignedCookie(name, hashToken(email), ctx.context.secret, attributes);
  if (usesOutbox()) ctx.setHeader("x-outbox-url", url);
}

/** Where Better Auth keeps a link. */
const identifierOf = (token: string) => `magic-link:${token}`;

async function findAddress({ context }: Context, token: string): Promise<string> {
  const stored = await context.internalAdapter.findVerificationValue(identifierOf(token));
  if (!stored || stored.expiresAt <= new Date()) throw invalidLink();
  const { email }: { email: string } = JSON.parse(stored.value);
  if (token !== (await tokenFor(email, token.split("_")[0]))) throw invalidLink();
  return email;
}

/** A scanner may run the page's script and press its buttons, but has no cookie and types nothing. */
async function requirePerson(ctx: Context, email: string): Promise<void> {
  const asked = await ctx.getSignedCookie(requestCookie(ctx).name, ctx.context.secret);
  const typed = ctx.headers?.get(ADDRESS_HEADER)?.trim().toLowerCase();
  if (asked === hashToken(email) || typed === encodeURIComponent(email).toLowerCase()) return;
  const code = typed ? "WRONG_ADDRESS" : "ADDRESS_NEEDED";
  throw new APIError("FORBIDDEN", { code, message: "Enter the address that the link went to" });
}

/** Runs before Better Auth opens a link, and gives it the token only if it may. */
export async function beforeOpening(ctx: Context) {
  const token = ctx.headers?.get(TOKEN_HEADER) ?? "";
  const email = await findAddress(ctx, token);
  await requirePerson(ctx, email);
  const owner = await findAccount({ email });
  if (owner && (await wasRemoved(owner.id, METHOD))) {
    throw new APIError("FORBIDDEN", { code: "METHOD_REMOVED", message: "Turned off" });
  }
  const next = safeNext(ctx.query?.next);
  // Better Auth would delete an unconfirmed account's password unasked, and leave its API keys.
  const url = await claimAddress(email, next);
  if (url) {
    await ctx.context.internalAdapter.deleteVerificationByIdentifier(identifierOf(token));
    return { url };
  }
  Object.assign(signInOf(ctx), { method: METHOD, next });
  return { context: { query: { token } } };
}
