import "server-only";
import type { BetterAuthPlugin } from "better-auth";
import { createAuthEndpoint, createAuthMiddleware, sessionMiddleware } from "better-auth/api";
import { z } from "zod";
import { endLinks } from "../email-links/store";
import { limits } from "../limits";
import { announceWay } from "./announce";
import { confirmIdentity, confirmOwner } from "./identity";
import { addPassword, endOtherAccess, PASSWORD, removeWay } from "./ways";

/** Takes the place of Better Auth's endpoints, each of which counts only its own kind of way. */
const removeSignInWay = createAuthEndpoint(
  "/ways/remove",
  {
    method: "POST",
    use: [sessionMiddleware],
    body: z.object({ id: z.string(), password: z.string().optional() }),
  },
  async (ctx) => {
    const { id } = await confirmIdentity(ctx);
    const way = await removeWay(id, ctx.body.id);
    // Whoever came in that way goes with it.
    await endOtherAccess(ctx.context.session.session);
    await announceWay(id, "removed", way);
    return { status: true };
  },
);

const addSignInPassword = createAuthEndpoint(
  "/ways/add-password",
  {
    method: "POST",
    body: z.object({ newPassword: z.string().min(limits.passwordMin).max(limits.passwordMax) }),
  },
  async (ctx) => {
    const { id } = await confirmOwner(ctx);
    await addPassword(id, await ctx.context.password.hash(ctx.body.newPassword));
    await endLinks(id);
    await announceWay(id, "added", PASSWORD);
    return { status: true };
  },
);

const beforeDeleting = createAuthMiddleware(async (ctx) => {
  await confirmIdentity(ctx);
});

export const signInWays = {
  id: "sign-in-ways",
  endpoints: { removeSignInWay, addSignInPassword },
  hooks: { before: [{ matcher: ({ path }) => path === "/delete-user", handler: beforeDeleting }] },
  rateLimit: [{ pathMatcher: (path) => path.startsWith("/ways/"), window: 10, max: 5 }],
} satisfies BetterAuthPlugin;
