import "server-only";
import type { BetterAuthOptions, BetterAuthPlugin } from "better-auth";
import { createAuthMiddleware } from "better-auth/api";
import { and, asc, eq } from "drizzle-orm";
import { signInOf } from "@/lib/auth/methods/admit";
import { announceWay } from "@/lib/auth/methods/announce";
import { confirmOwner } from "@/lib/auth/methods/identity";
import type { SignInMethod, Way } from "@/lib/auth/methods/types";
import { rememberRemoval } from "@/lib/auth/methods/ways";
import { safeNext, withNext } from "@/lib/auth/redirects";
import { account } from "@/lib/auth/schema";
import { withChecks } from "./callback";
import { clientFor, isStandIn, providers, readyProviders, STAND_IN_PREFIX } from "./providers";

// For each request, so that the stand-in is never on a moment longer than its conditions hold.
const chooseProviders = createAuthMiddleware(async (ctx) => {
  const clients = readyProviders().map((provider) => clientFor(provider, ctx.request));
  ctx.context.socialProviders = clients.map((client) => withChecks(ctx, client));
});

const beforeLeaving = createAuthMiddleware(async (ctx) => {
  const isLinking = ctx.path === "/link-social";
  if (isLinking) await confirmOwner(ctx);
  const next = safeNext(ctx.query?.next ?? ctx.body?.callbackURL);
  const errorCallbackURL = isLinking ? next : withNext("/sign-in", next);
  return { context: { body: { callbackURL: next, newUserCallbackURL: next, errorCallbackURL } } };
});

const afterCallback = createAuthMiddleware(async (ctx) => {
  const { heldAt } = signInOf(ctx);
  if (heldAt) throw ctx.redirect(heldAt);
});

// Better Auth encrypts the other tokens, but not this one, and nothing reads it again.
const dropIdToken = async () => ({ data: { idToken: null } });

const options = {
  account: { encryptOAuthTokens: true, accountLinking: { allowDifferentEmails: true } },
  databaseHooks: {
    account: {
      update: { before: dropIdToken },
      create: {
        before: dropIdToken,
        async after({ userId, providerId }, ctx) {
          const provider = providers.find(({ id }) => id === providerId);
          if (!provider || !ctx || signInOf(ctx).isNewUser) return;
          await announceWay(userId, "added", { method: provider.id, label: provider.label });
        },
      },
    },
  },
} satisfies BetterAuthOptions;

const plugin = {
  id: "social-sign-in",
  init: () => ({ options }),
  hooks: {
    before: [
      { matcher: ({ path }) => path !== "/get-session", handler: chooseProviders },
      {
        matcher: ({ path }) => path === "/sign-in/social" || path === "/link-social",
        handler: beforeLeaving,
      },
    ],
    after: [{ matcher: ({ path }) => path === "/callback/:id", handler: afterCallback }],
  },
  rateLimit: [
    { pathMatcher: (path) => /^\/(callback\/|link-social)/.test(path), window: 10, max: 10 },
  ],
} satisfies BetterAuthPlugin;

export const socialSignIn: SignInMethod = {
  plugin,
  async listWays(owner, db) {
    const { id, providerId, accountId, createdAt } = account;
    const rows = await db
      .select({ id, providerId, accountId, createdAt })
      .from(account)
      .where(eq(account.userId, owner.id))
      .orderBy(asc(createdAt));
    return rows.flatMap((row): Way[] => {
      const provider = providers.find((it) => it.id === row.providerId);
      if (!provider) return [];
      const works =
        readyProviders().includes(provider) &&
        isStandIn(provider) === row.accountId.startsWith(STAND_IN_PREFIX);
      const way: Way = {
        id: row.id,
        method: provider.id,
        label: provider.label,
        addedAt: row.createdAt,
        problem: works ? undefined : "Not available at the moment.",
        async remove(tx) {
          await tx.delete(account).where(and(eq(account.id, row.id), eq(account.userId, owner.id)));
          // For good: connecting another account later must not let this one rejoin by its address.
          await rememberRemoval(tx, owner.id, provider.id);
        },
      };
      return [way];
    });
  },
};
