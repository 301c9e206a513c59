import "server-only";
import type { BetterAuthPlugin } from "better-auth";
import { APIError, createAuthEndpoint, createAuthMiddleware, isAPIError } from "better-auth/api";
import { magicLink } from "better-auth/plugins/magic-link";
import { z } from "zod";
import { limits } from "@/lib/auth/limits";
import { announceWay } from "@/lib/auth/methods/announce";
import { confirmOwner } from "@/lib/auth/methods/identity";
import type { SignInMethod, Way } from "@/lib/auth/methods/types";
import { forgetRemoval, rememberRemoval, wasRemoved } from "@/lib/auth/methods/ways";
import { canSendMail } from "@/lib/mail";
import { beforeOpening, METHOD, sendLink, tokenFor } from "./link";
import { LINK_MINUTES } from "./protocol";

const label = "Emailed link";

const library = magicLink({
  expiresIn: LINK_MINUTES * 60,
  generateToken: (email) => tokenFor(email),
  async sendMagicLink({ email, token }, ctx) {
    if (!ctx) throw new Error("A sign-in link is sent only in a request.");
    await sendLink(ctx, email, token);
  },
  rateLimit: { window: 60, max: 10 },
});

const beforeSending = createAuthMiddleware(async (ctx) => {
  const email = z.email().max(limits.emailMax).toLowerCase().safeParse(ctx.body?.email).data;
  if (!email)
    throw new APIError("BAD_REQUEST", { code: "INVALID_EMAIL", message: "Invalid email" });
  // Whoever asks may not own the address, so they do not get to name its account.
  return { context: { body: { email, name: "" } } };
});

/** Of two requests that open one link at once, Better Auth answers the slower with a redirect. */
const afterOpening = createAuthMiddleware(async ({ context: { returned, newSession } }) => {
  if (newSession || !isAPIError(returned) || returned.status !== "FOUND") return;
  return Response.json({ code: "INVALID_TOKEN", message: "Invalid token" }, { status: 400 });
});

const turnOnMagicLink = createAuthEndpoint(
  "/ways/add-magic-link",
  { method: "POST" },
  async (ctx) => {
    const { id } = await confirmOwner(ctx);
    if (await forgetRemoval(id, METHOD)) await announceWay(id, "added", { method: METHOD, label });
    return { status: true };
  },
);

const isOpening = ({ path }: { path?: string }) => path === "/magic-link/verify";

const plugin = {
  ...library,
  endpoints: { ...library.endpoints, turnOnMagicLink },
  hooks: {
    before: [
      { matcher: ({ path }) => path === "/sign-in/magic-link", handler: beforeSending },
      { matcher: isOpening, handler: createAuthMiddleware((ctx) => beforeOpening(ctx)) },
    ],
    after: [{ matcher: isOpening, handler: afterOpening }],
  },
} satisfies BetterAuthPlugin;

export const magicLinkSignIn: SignInMethod = {
  plugin,
  async listWays(owner, db) {
    if (await wasRemoved(owner.id, METHOD, db)) return [];
    const remove: Way["remove"] = (tx) => rememberRemoval(tx, owner.id, METHOD);
    const way = { id: METHOD, method: METHOD, label, needsInbox: true, remove };
    if (!canSendMail()) return [{ ...way, problem: "Not available at the moment." }];
    return [owner.emailVerified ? way : { ...way, problem: "Confirm your address first." }];
  },
};
