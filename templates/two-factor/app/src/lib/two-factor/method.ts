import "server-only";
import type { BetterAuthPlugin } from "better-auth";
import {
  APIError,
  createAuthEndpoint,
  createAuthMiddleware,
  getSessionFromCtx,
  isAPIError,
} from "better-auth/api";
import { twoFactor } from "better-auth/plugins/two-factor";
import type { Context } from "@/lib/auth/context";
import { signInOf } from "@/lib/auth/methods/admit";
import { tellOwner } from "@/lib/auth/methods/announce";
import { confirmIdentity, confirmOwner } from "@/lib/auth/methods/identity";
import type { SignInMethod } from "@/lib/auth/methods/types";
import { endOtherAccess } from "@/lib/auth/methods/ways";
import { emit } from "@/lib/events";
import { type CodeKind, countGuess, spendCode, uncountGuess } from "./attempts";
import { beginChallenge, findChallenge } from "./challenge";
import { twoFactorEvents } from "./events";
import {
  findTwoFactor,
  hashBackupCode,
  newBackupCodes,
  replaceBackupCodes,
  storedBackupCodes,
} from "./store";

const library = twoFactor({
  allowPasswordless: true,
  accountLockout: { enabled: false },
  backupCodeOptions: {
    customBackupCodesGenerate: () => newBackupCodes(),
    storeBackupCodes: {
      encrypt: async (codes) => storedBackupCodes(JSON.parse(codes)),
      decrypt: async (hashes) => hashes,
    },
  },
});

const VERIFY = ["/two-factor/verify-totp", "/two-factor/verify-backup-code"];
const kindOf = ({ path }: Context): CodeKind => (path === VERIFY[0] ? "app" : "backup");

const refusal = (code: string) => new APIError("BAD_REQUEST", { code, message: code });

/** Whose code this is: a user who is setting up their app, or one who is signing in. */
async function findCodeOwner(ctx: Context): Promise<string> {
  const found = await getSessionFromCtx(ctx, { disableRefresh: true });
  const challenge = await findChallenge(ctx);
  if (found) {
    const isSettingUp = kindOf(ctx) === "app" && !(await findTwoFactor(found.user.id));
    if (!isSettingUp) throw refusal("TOTP_ALREADY_ENABLED");
    // Better Auth would fall back on it if the session ended now, and that guess would not count.
    if (challenge) await ctx.context.internalAdapter.deleteVerificationByIdentifier(challenge.id);
    return found.user.id;
  }
  if (!challenge) throw refusal("INVALID_TWO_FACTOR_COOKIE");
  signInOf(ctx).method = challenge.method;
  return challenge.userId;
}

const beforeCode = createAuthMiddleware(async (ctx) => {
  if (typeof ctx.body?.code !== "string") throw refusal("INVALID_CODE");
  const kind = kindOf(ctx);
  const userId = await findCodeOwner(ctx);
  await countGuess(userId, kind);
  const code = kind === "app" ? ctx.body.code.replace(/\s/g, "") : hashBackupCode(ctx.body.code);
  if (kind === "app") await spendCode(userId, code);
  // These endpoints create a session only for a right code.
  signInOf(ctx).hasSecondFactor = true;
  return { context: { body: { code, trustDevice: false, disableSession: false } } };
});

const afterCode = createAuthMiddleware(async (ctx) => {
  const { returned, newSession, session } = ctx.context;
  if (isAPIError(returned) || !newSession) return;
  const { id } = newSession.user;
  await uncountGuess(id, kindOf(ctx));
  if (kindOf(ctx) === "backup") await tellOwner(id, "A backup code was used to sign in.");
  if (!session) return;
  // It has just been turned on. The other devices never gave a code.
  await endOtherAccess(newSession.session);
  emit(twoFactorEvents, "two_factor_turned_on", id, {});
  await tellOwner(id, "Two-factor authentication was turned on for your account.");
});

const beforeChange = createAuthMiddleware(async (ctx) => {
  await (ctx.path === "/two-factor/enable" ? confirmOwner(ctx) : confirmIdentity(ctx));
});

const afterTurningOff = createAuthMiddleware(async ({ context: { returned, session } }) => {
  if (isAPIError(returned) || !session) return;
  emit(twoFactorEvents, "two_factor_turned_off", session.user.id, {});
  await tellOwner(session.user.id, "Two-factor authentication was turned off for your account.");
});

const generateBackupCodes = createAuthEndpoint(
  "/two-factor/generate-backup-codes",
  { method: "POST" },
  async (ctx) => {
    const { id } = await confirmIdentity(ctx);
    const backupCodes = await replaceBackupCodes(id);
    if (!backupCodes) throw refusal("TWO_FACTOR_NOT_ENABLED");
    await tellOwner(id, "Your account has new backup codes. The old ones no longer work.");
    return { backupCodes };
  },
);

const isAt =
  (...paths: string[]) =>
  ({ path = "" }: { path?: string }) =>
    paths.includes(path);

const { enableTwoFactor, disableTwoFactor, verifyTOTP, verifyBackupCode } = library.endpoints;

// Three parts of Better Auth's plugin are left out. Its hook knows only passwords: `admit` does that
// work. Its column on `user` could not leave with this battery. Its other endpoints show the secret.
const plugin = {
  id: library.id,
  options: library.options,
  schema: { twoFactor: library.schema.twoFactor },
  endpoints: {
    enableTwoFactor,
    disableTwoFactor,
    verifyTOTP,
    verifyBackupCode,
    generateBackupCodes,
  },
  hooks: {
    before: [
      { matcher: isAt(...VERIFY), handler: beforeCode },
      { matcher: isAt("/two-factor/enable", "/two-factor/disable"), handler: beforeChange },
    ],
    after: [
      { matcher: isAt(...VERIFY), handler: afterCode },
      { matcher: isAt("/two-factor/disable"), handler: afterTurningOff },
    ],
  },
  rateLimit: library.rateLimit,
} satisfies BetterAuthPlugin;

export const twoFactorSignIn: SignInMethod = {
  plugin,
  secondFactor: {
    isOn: async (userId) => (await findTwoFactor(userId)) !== undefined,
    begin: (ctx, userId) => beginChallenge(ctx, userId),
    page: "/sign-in/two-factor",
  },
};
