import "server-only";
import type { BetterAuthOptions } from "better-auth";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { APIError, createAuthMiddleware, isAPIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { z } from "zod";
import { accountCleanups } from "@/generated/account-cleanups";
import { authLimitStores } from "@/generated/auth-limit-stores";
import { deletionBlockers } from "@/generated/deletion-blockers";
import * as schema from "@/generated/schema";
import { signInMethods } from "@/generated/sign-in-methods";
import { getDb } from "@/lib/db";
import { appUrl } from "@/lib/env";
import { emit } from "@/lib/events";
import { canSendMail } from "@/lib/mail";
import { project } from "@/lib/project";
import { reportServerError } from "@/lib/report-error";
import { limitAttempts, rememberBrowser } from "./attempts";
import type { Context } from "./context";
import { emailLinks } from "./email-links/plugin";
import { endLinks, findAccount } from "./email-links/store";
import { authEvents } from "./events";
import { lineOf } from "./input";
import { limits } from "./limits";
import { logger, REQUEST_FAILED } from "./logger";
import { admit, signInOf } from "./methods/admit";
import { signInWays } from "./methods/plugin";
import { afterReset, refuseIfHandedOver, resetLinks } from "./reset";
import { staleTabs } from "./tab/plugin";

let auth: ReturnType<typeof createAuth> | undefined;

/** Built on first use, because a build has no keys and no database. */
export function getAuth() {
  // `dev` reads .env.local again when it changes, which can turn the mailer on or off.
  if (auth?.options.emailAndPassword.requireEmailVerification !== canSendMail())
    auth = createAuth();
  return auth;
}

function createAuth() {
  const secret = process.env.BETTER_AUTH_SECRET;
  // Outside production, Better Auth would fall back to a secret that is published in its source.
  if (!secret) throw new Error(`BETTER_AUTH_SECRET is not set. Run \`${project.run} setup\`.`);

  return betterAuth({
    appName: project.title,
    baseURL: appUrl(),
    secret,
    telemetry: { enabled: false },
    logger,
    // Otherwise it answers 500 itself. The route reports what is thrown.
    onAPIError: { throw: true, errorURL: "/sign-in" },
    disabledPaths,
    // A transaction, so that a failed sign-up cannot leave a user who has no password.
    database: drizzleAdapter(getDb(), { provider: "pg", schema, transaction: true }),
    // Already the default, except under test, where it should hold too.
    advanced: { disableOriginCheck: false },
    // `confirmIdentity` is stricter than Better Auth's day, and accepts the password instead.
    session: { freshAge: 0 },
    verification: { storeIdentifier: "hashed" },
    rateLimit: {
      // In memory, each serverless instance would count on its own.
      storage: "database",
      customStorage: authLimitStores[0],
      customRules: {
        // Every signed-in tab asks for this, and counting would write to the database each time.
        "/get-session": false,
        // These check a password too, and have only the general limit by default.
        "/delete-user": { window: 10, max: 3 },
        "/verify-password": { window: 10, max: 3 },
      },
    },
    emailAndPassword: {
      enabled: true,
      minPasswordLength: limits.passwordMin,
      maxPasswordLength: limits.passwordMax,
      revokeSessionsOnPasswordReset: true,
      requireEmailVerification: canSendMail(),
      onPasswordReset: afterReset,
    },
    user: {
      deleteUser: {
        enabled: true,
        beforeDelete: async (user) => {
          await refuseIfBlocked(user.id);
          await cleanUp(user.id);
        },
        afterDelete: async (user) => {
          await endLinks(user.id);
          emit(authEvents, "account_deleted", user.id, {});
        },
      },
    },
    plugins: [staleTabs, emailLinks, resetLinks, signInWays, ...methodPlugins()],
    hooks: { before: checkRequest, after: afterRequest },
    databaseHooks,
  });
}

const disabledPaths = [
  // The `emailLinks` and `signInWays` plugins do this work.
  ...["/verify-email", "/send-verification-email", "/change-email", "/unlink-account"],
  // These would give a provider's token to anybody who has the session.
  ...["/get-access-token", "/refresh-token", "/account-info"],
];

// Typed as adding nothing, so that `getAuth().api` keeps the types of the other plugins.
const methodPlugins = (): { id: string }[] => signInMethods.map(({ plugin }) => plugin);

const waitsForLink = (ctx: Context | null) => ctx?.path === "/sign-up/email" && canSendMail();

const databaseHooks = {
  user: {
    create: {
      // The profile waits with the emailed link, since the address may be somebody else's.
      async before({ email, name }, ctx) {
        const fromAddress = email.split("@")[0]?.slice(0, limits.nameMax);
        if (waitsForLink(ctx)) return { data: { name: fromAddress, image: null } };
        // Other methods have no name to give, or take it from elsewhere.
        return { data: { name: lineOf(name, limits.nameMax) ?? fromAddress } };
      },
      async after({ id }, ctx) {
        const signIn = ctx && signInOf(ctx);
        if (!signIn?.method) return;
        signIn.isNewUser = true;
        emit(authEvents, "user_signed_up", id, { method: signIn.method });
      },
    },
  },
  account: {
    create: {
      // The password waits with the emailed link: see email-links/entry.ts.
      async before(_account, ctx) {
        if (waitsForLink(ctx)) return { data: { password: null } };
      },
    },
    update: {
      async before(_account, ctx) {
        if (ctx?.path === "/change-password") await refuseIfHandedOver(ctx);
      },
    },
  },
  session: {
    create: {
      // A password change replaces the session. That must not count as a recent sign-in.
      async before(_session, ctx) {
        const replaced = ctx?.path === "/change-password" && ctx.context.session?.session;
        if (replaced) return { data: { createdAt: replaced.createdAt } };
      },
      after: (created, ctx) => admit(created, ctx),
    },
  },
} satisfies BetterAuthOptions["databaseHooks"];

/** Signs a user out everywhere. The caller decides who may do that. */
export async function endSessions(userId: string): Promise<void> {
  const { internalAdapter } = await getAuth().$context;
  await internalAdapter.deleteUserSessions(userId);
}

const TAKES_NAME = ["/update-user", "/reset-password", "/email-link/open"];

/** What the forms ask for, enforced where it counts: anybody can call the endpoints directly. */
const checkRequest = createAuthMiddleware(async (ctx) => {
  const { path, body } = ctx;
  if (path === "/sign-up/email" || (TAKES_NAME.includes(path) && body?.name !== undefined)) {
    if (!lineOf(body?.name, limits.nameMax)) {
      throw new APIError("BAD_REQUEST", { code: "INVALID_NAME", message: "Invalid name" });
    }
  }
  if (path === "/sign-up/email" && body?.email?.length > limits.emailMax) {
    throw new APIError("BAD_REQUEST", { code: "INVALID_EMAIL", message: "Invalid email" });
  }
  // No form sends one, but Better Auth would store whatever it is given.
  if (body?.image && !lineOf(body.image, limits.imageUrlMax)) {
    throw new APIError("BAD_REQUEST", { code: "VALIDATION_ERROR", message: "Invalid image" });
  }
  if (path === "/sign-up/email" || path === "/sign-in/email") signInOf(ctx).method = "email";
  // It needs a session, which passed the second factor when it began.
  if (path === "/change-password") signInOf(ctx).hasSecondFactor = true;
  await limitAttempts(ctx);
  if (path === "/sign-in/email" && z.email().safeParse(body?.email).success) {
    const storedHash = async () => (await findAccount({ email: body.email }))?.passwordHash;
    const before = await storedHash();
    signInOf(ctx).isStillValid = async () => (await storedHash()) === before;
  }
});

const afterRequest = createAuthMiddleware(async (ctx) => {
  const { path } = ctx;
  const { newSession, returned, session } = ctx.context;
  if (isAPIError(returned)) {
    // One with a cause has been through the logger already.
    if (returned.statusCode === 500 && !returned.cause) reportServerError(returned, REQUEST_FAILED);
    return;
  }
  if (path === "/change-password" && session) await endLinks(session.user.id);
  if (newSession && signInOf(ctx).method === "email")
    await rememberBrowser(ctx, newSession.user.email);
});

async function refuseIfBlocked(userId: string): Promise<void> {
  for (const blocker of deletionBlockers) {
    const message = await blocker(userId);
    if (message) throw new APIError("CONFLICT", { code: "DELETION_BLOCKED", message });
  }
}

async function cleanUp(userId: string): Promise<void> {
  try {
    for (const cleanup of accountCleanups) await cleanup(userId);
  } catch (error) {
    reportServerError(error, `Account ${userId} was not deleted, because a clean-up failed.`);
    throw new APIError("SERVICE_UNAVAILABLE", { code: "CLEANUP_FAILED", message: "Not deleted" });
  }
}
