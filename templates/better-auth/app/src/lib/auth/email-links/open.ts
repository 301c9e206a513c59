// Opening a link proves that somebody can read an inbox, and a mail scanner can do that too. It
// changes nothing until they also show who they are, or choose a new password.
import "server-only";
import { getSessionFromCtx } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { emit } from "@/lib/events";
import {
  countPasswordAttempt,
  isAccountPassword,
  rememberBrowser,
  wrongPassword,
} from "../attempts";
import type { Context } from "../context";
import { authEvents } from "../events";
import { refuseIfLockedOut, signInOf } from "../methods/admit";
import { hashToken } from "../tokens";
import { changeAddress, handOver, invalidLink, markVerified } from "./apply";
import { findSignUp } from "./entry";
import { findAwaitedLink } from "./send";
import { type Account, findAccount, findLink, type Link, type LinkRequest } from "./store";
import { describeUnconfirmed, isUnfinished, type Unconfirmed } from "./unconfirmed";

export type Opened = {
  /** "taken" says that the address has an account already, which only its owner gets to learn. */
  status: "done" | "needs-password" | "needs-session" | "taken";
  purpose: LinkRequest["purpose"];
  email: string;
  next: string;
  /** Set where a new password may be chosen instead. */
  unconfirmed?: Unconfirmed;
};

type Input = { token: string; password?: string; newPassword?: string; name?: string };

export async function openLink(ctx: Context, input: Input): Promise<Opened> {
  const found = await findLink(hashToken(input.token));
  if (!found) throw invalidLink();
  const { link, owner } = found;
  const { purpose, email, next } = link.request;
  if (await isTaken(link.request, owner)) return { status: "taken", purpose, email, next };

  const request = await findOwnRequest(ctx, link, owner, input);
  if (!request) {
    const unconfirmed = purpose === "change" ? undefined : await describeUnconfirmed(owner.id);
    const status = owner.passwordHash || unconfirmed ? "needs-password" : "needs-session";
    return { status, purpose, email, next, unconfirmed };
  }
  signInOf(ctx).next = request.next;
  await carryOut(ctx, request, owner);
  await signIn(ctx, owner);
  return { status: "done", purpose, email, next: request.next };
}

async function isTaken({ purpose, email }: LinkRequest, owner: Account): Promise<boolean> {
  if (purpose !== "change") return owner.emailVerified;
  const holder = await findAccount({ email });
  return holder !== undefined && !(await isUnfinished(holder.id));
}

/**
 * What the person who opened the link asked for themselves. That need not be what the link was
 * sent for: somebody else may have signed up with the same address, and another password.
 */
async function findOwnRequest(
  ctx: Context,
  { id, request }: Link,
  owner: Account,
  { password, newPassword, name }: Input,
): Promise<LinkRequest | undefined> {
  const { email, next } = request;
  const isChange = request.purpose === "change";
  const asAccountHolder: LinkRequest = isChange ? request : { purpose: "confirm", email, next };

  // The inbox is enough to take over an account at that address, but not one that is moving to it.
  if (newPassword !== undefined && !isChange) {
    return {
      purpose: "sign-up",
      email,
      next,
      profile: name === undefined ? undefined : { name },
      passwordHash: await ctx.context.password.hash(newPassword),
    };
  }
  if (password !== undefined) {
    await countPasswordAttempt(`link ${id}`);
    if (await isAccountPassword(ctx, owner, password)) return asAccountHolder;
    const signUp = isChange ? undefined : await findSignUp(ctx, owner, password, request);
    if (!signUp) throw wrongPassword();
    return signUp;
  }
  // A confirmed account asks for a change from a session. A device that was signed out has lost its say.
  const awaited = owner.emailVerified ? undefined : (await findAwaitedLink(ctx))?.link;
  if (awaited?.userId === owner.id && awaited.request.email === email) return awaited.request;
  const session = await getSessionFromCtx(ctx, { disableRefresh: true });
  return session?.user.id === owner.id ? asAccountHolder : undefined;
}

async function carryOut(ctx: Context, request: LinkRequest, owner: Account): Promise<void> {
  if (request.purpose === "change") {
    await refuseIfLockedOut(ctx, owner.id);
    await changeAddress(owner, { email: request.email, emailVerified: true });
  } else if (request.purpose === "sign-up") {
    await handOver(owner, request.passwordHash, request.profile);
  } else {
    await markVerified(owner);
  }
  emit(authEvents, "email_verified", owner.id, {});
}

async function signIn(ctx: Context, { id }: Account): Promise<void> {
  const { internalAdapter, authCookies, secret } = ctx.context;
  const user = await internalAdapter.findUserById(id);
  if (!user) throw invalidLink();
  // Read again, since a hand-over has just ended the account's sessions.
  const token = await ctx.getSignedCookie(authCookies.sessionToken.name, secret);
  const current = token ? await internalAdapter.findSession(token) : null;
  if (current?.user.id !== id || current.session.expiresAt <= new Date()) {
    await setSessionCookie(ctx, { session: await internalAdapter.createSession(id), user });
  }
  await rememberBrowser(ctx, user.email);
}
