import "server-only";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { APIError, createAuthMiddleware } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { accountCleanups } from "@/generated/account-cleanups";
import { authLimitStores } from "@/generated/auth-limit-stores";
import { deletionBlockers } from "@/generated/deletion-blockers";
import { resetCleanups } from "@/generated/reset-cleanups";
import { getDb } from "@/lib/db";
import { appUrl } from "@/lib/env";
import { emit } from "@/lib/events";
import { canSendMail, sendMail } from "@/lib/mail";
import { project } from "@/lib/project";
import { authEvents } from "./events";
import { limits } from "./limits";
import { isLockedOut } from "./lockout";
import { resetEmail } from "./reset-email";
import * as schema from "./schema";

let auth: ReturnType<typeof createAuth> | undefined;

/** Built on first use, because a build has no keys and no database. */
export function getAuth() {
  auth ??= createAuth();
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
    // A transaction, so that a failed sign-up cannot leave a user who has no password.
    database: drizzleAdapter(getDb(), { provider: "pg", schema, transaction: true }),
    // Already the default, except under test, where it should hold too.
    advanced: { disableOriginCheck: false },
    verification: { storeIdentifier: "hashed" },
    rateLimit: {
      // In memory, each serverless instance would count on its own.
      storage: "database",
      customStorage: authLimitStores[0],
      // These check a password too, and have only the general limit by default.
      customRules: {
        "/delete-user": { window: 10, max: 3 },
        "/verify-password": { window: 10, max: 3 },
      },
    },
    emailAndPassword: {
      enabled: true,
      minPasswordLength: limits.passwordMin,
      maxPasswordLength: limits.passwordMax,
      revokeSessionsOnPasswordReset: true,
      // Browsers never send a fragment, so the token stays out of access logs and Referer headers.
      sendResetPassword: ({ user, token }) =>
        sendMail(resetEmail(user.email, `${appUrl()}/reset-password#token=${token}`)),
      onPasswordReset: async ({ user }) => {
        for (const cleanup of resetCleanups) await cleanup(user.id);
        emit(authEvents, "password_reset", user.id, {});
      },
    },
    user: {
      deleteUser: {
        enabled: true,
        beforeDelete: async (user) => {
          await refuseIfBlocked(user.id);
          await cleanUp(user.id);
        },
        afterDelete: async (user) => emit(authEvents, "account_deleted", user.id, {}),
      },
    },
    hooks: { before: checkRequest, after: announceSession },
    // Every way of signing in creates a session. Checked once its row exists, so that a lockout
    // at the same moment either is seen here or finds the row to delete.
    databaseHooks: { session: { create: { after: ({ userId }) => refuseIfLockedOut(userId) } } },
  });
}

/** Signs a user out everywhere. The caller decides who may do that. */
export async function endSessions(userId: string): Promise<void> {
  const { internalAdapter } = await getAuth().$context;
  await internalAdapter.deleteUserSessions(userId);
}

async function refuseIfLockedOut(userId: string): Promise<void> {
  if (!(await isLockedOut(userId))) return;
  await endSessions(userId);
  throw new APIError("FORBIDDEN", { code: "LOCKED_OUT", message: "Account suspended" });
}

/** What the forms ask for, enforced where it counts: anybody can call the endpoints directly. */
const checkRequest = createAuthMiddleware(async ({ path, body }) => {
  if (path === "/sign-up/email" || (path === "/update-user" && body?.name !== undefined)) {
    if (!isName(body?.name)) {
      throw new APIError("BAD_REQUEST", { code: "INVALID_NAME", message: "Invalid name" });
    }
  }
  // Better Auth accepts a day-old session alone, which is too little for something irreversible.
  if (path === "/delete-user" && !body?.password) {
    throw new APIError("BAD_REQUEST", { code: "INVALID_PASSWORD", message: "Password required" });
  }
  // Better Auth would log the failure and tell the user to check their inbox.
  if (path === "/request-password-reset" && !canSendMail()) {
    throw new APIError("SERVICE_UNAVAILABLE", { code: "NO_MAILER", message: "Email is off" });
  }
});

function isName(value: unknown): boolean {
  if (typeof value !== "string" || /\p{Cc}/u.test(value)) return false;
  return value.trim() !== "" && value.length <= limits.nameMax;
}

const announceSession = createAuthMiddleware(async ({ path, context }) => {
  const userId = context.newSession?.user.id;
  if (!userId) return;
  if (path === "/sign-up/email") emit(authEvents, "user_signed_up", userId, { method: "email" });
  if (path === "/sign-in/email") emit(authEvents, "user_signed_in", userId, { method: "email" });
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
    console.error(`Account ${userId} was not deleted, because a clean-up failed.`, error);
    throw new APIError("SERVICE_UNAVAILABLE", { code: "CLEANUP_FAILED", message: "Not deleted" });
  }
}
