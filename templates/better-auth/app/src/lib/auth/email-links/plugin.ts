// Better Auth's own verification link is a GET that works in any browser, and it leaves the
// password with whoever signed up. These endpoints take its place.
import "server-only";
import type { BetterAuthPlugin } from "better-auth";
import {
  APIError,
  createAuthEndpoint,
  createAuthMiddleware,
  getSessionFromCtx,
} from "better-auth/api";
import { z } from "zod";
import { canSendMail, usesOutbox } from "@/lib/mail";
import { checkPassword } from "../attempts";
import type { Context } from "../context";
import { limits } from "../limits";
import { isLockedOut } from "../lockout";
import { findSecondFactor } from "../methods/admit";
import { confirmIdentity, unauthorized } from "../methods/identity";
import { safeNext } from "../redirects";
import { changeAddress, invalidLink } from "./apply";
import { afterSignIn, afterSignUp } from "./entry";
import { openLink } from "./open";
import { findAwaitedLink, sendLink } from "./send";
import { type Account, findAccount } from "./store";

const password = z.string().max(limits.passwordMax);
const next = z.unknown().optional().transform(safeNext);

/** The account of a session, or of a sign-in that had the right password and waits for its link. */
async function requireAccount(ctx: Context): Promise<Account> {
  const session = await getSessionFromCtx(ctx, { disableRefresh: true });
  const awaited = await findAwaitedLink(ctx);
  const waiting = awaited?.link.request.purpose === "sign-up" ? undefined : awaited?.owner;
  const owner = session ? await findAccount({ id: session.user.id }) : waiting;
  if (owner && !(await isLockedOut(owner.id))) return owner;
  throw unauthorized();
}

/** The same account, once its user has shown again who they are. */
async function requireConfirmedAccount(ctx: Context): Promise<Account> {
  if (await getSessionFromCtx(ctx, { disableRefresh: true })) return confirmIdentity(ctx);
  const owner = await requireAccount(ctx);
  // A sign-in that waits for its link has not been asked for the second factor yet.
  if (await findSecondFactor(owner.id)) throw unauthorized();
  await checkPassword(ctx, owner, `change ${owner.id}`);
  return owner;
}

const confirmEmailAddress = createAuthEndpoint(
  "/email-link/confirm",
  { method: "POST", body: z.object({ next }) },
  async (ctx) => {
    const owner = await requireAccount(ctx);
    if (!owner.emailVerified) {
      await sendLink(ctx, owner, { purpose: "confirm", email: owner.email, next: ctx.body.next });
    }
    return { isSent: !owner.emailVerified };
  },
);

const changeEmailAddress = createAuthEndpoint(
  "/email-link/change",
  {
    method: "POST",
    body: z.object({
      email: z.email().max(limits.emailMax).toLowerCase(),
      password: password.optional(),
      next,
    }),
  },
  async (ctx) => {
    const { email, next } = ctx.body;
    const owner = await requireConfirmedAccount(ctx);
    if (email === owner.email) {
      throw new APIError("BAD_REQUEST", { code: "SAME_ADDRESS", message: "Same address" });
    }
    const isSent = canSendMail();
    if (isSent) await sendLink(ctx, owner, { purpose: "change", email, next });
    else await changeAddress(owner, { email, emailVerified: false });
    return { isSent };
  },
);

const resendEmailLink = createAuthEndpoint(
  "/email-link/resend",
  { method: "POST" },
  async (ctx) => {
    const awaited = await findAwaitedLink(ctx);
    if (!awaited) throw invalidLink();
    await sendLink(ctx, awaited.owner, awaited.link.request);
    return { isSent: true };
  },
);

const openEmailLink = createAuthEndpoint(
  "/email-link/open",
  {
    method: "POST",
    body: z.object({
      token: z.string(),
      password: password.optional(),
      newPassword: password.min(limits.passwordMin).optional(),
      name: z.string().optional(),
    }),
  },
  (ctx) => openLink(ctx, ctx.body),
);

/** For the page that says "check your email". */
const getAwaitedEmailLink = createAuthEndpoint.serverOnly({ method: "GET" }, async (ctx) => {
  const link = (await findAwaitedLink(ctx))?.link;
  if (!link) return null;
  const { purpose, email } = link.request;
  return { purpose, email, outboxUrl: usesOutbox() ? link.outboxUrl : undefined };
});

const isWithMailer = (path: string) => (ctx: { path?: string }) =>
  ctx.path === path && canSendMail();

export const emailLinks = {
  id: "email-links",
  endpoints: {
    confirmEmailAddress,
    changeEmailAddress,
    resendEmailLink,
    openEmailLink,
    getAwaitedEmailLink,
  },
  hooks: {
    after: [
      { matcher: isWithMailer("/sign-up/email"), handler: createAuthMiddleware(afterSignUp) },
      { matcher: isWithMailer("/sign-in/email"), handler: createAuthMiddleware(afterSignIn) },
    ],
  },
  // For each IP address. Each email address has an allowance too.
  rateLimit: [{ pathMatcher: (path) => path.startsWith("/email-link/"), window: 10, max: 5 }],
} satisfies BetterAuthPlugin;
