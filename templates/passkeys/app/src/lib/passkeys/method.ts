import "server-only";
import { getAuthenticatorName, passkey as passkeyPlugin } from "@better-auth/passkey";
import type { BetterAuthPlugin } from "better-auth";
import {
  APIError,
  createAuthEndpoint,
  createAuthMiddleware,
  getSessionFromCtx,
  isAPIError,
} from "better-auth/api";
import { and, asc, eq, isNull } from "drizzle-orm";
import type { Context } from "@/lib/auth/context";
import { deviceName } from "@/lib/auth/devices";
import { signInOf } from "@/lib/auth/methods/admit";
import { announceWay } from "@/lib/auth/methods/announce";
import { confirmOwner, unauthorized } from "@/lib/auth/methods/identity";
import type { SignInMethod } from "@/lib/auth/methods/types";
import { getDb } from "@/lib/db";
import { appUrl } from "@/lib/env";
import { passkey } from "./schema";

export const MAX_PASSKEYS = 20;
const CONFIRMED_SECONDS = 5 * 60;
const way = { method: "passkey", label: "Passkey" };
const currentDomain = () => new URL(appUrl()).hostname;

const library = passkeyPlugin({
  // Signing in asks for no address, so the device has to know whose passkey it holds.
  authenticatorSelection: { residentKey: "required", userVerification: "preferred" },
  registration: {
    // Named after its password manager or its browser, so that adding one takes no typing.
    afterVerification: ({ ctx, verification }) => ({
      name:
        getAuthenticatorName(verification.registrationInfo?.aaguid) ??
        deviceName(ctx.headers?.get("user-agent") ?? ""),
    }),
  },
  authentication: {
    afterVerification({ ctx, verification, clientData }) {
      // The flag is part of what the device signed. Without it, only possession is proved.
      const hasSecondFactor = verification.authenticationInfo.userVerified;
      // All users: the passkey is what says who is signing in.
      const isStillValid = async () =>
        (await getDb().$count(passkey, eq(passkey.credentialID, clientData.id))) > 0;
      Object.assign(signInOf(ctx), { method: way.method, hasSecondFactor, isStillValid });
    },
  },
});

// Better Auth's client cannot send a password along, so it is checked first, and this cookie says so.
const confirmedCookie = ({ context }: Context) =>
  context.createAuthCookie("may_add_passkey", { maxAge: CONFIRMED_SECONDS });

const confirmNewPasskey = createAuthEndpoint(
  "/ways/add-passkey",
  { method: "POST" },
  async (ctx) => {
    await confirmOwner(ctx);
    const { name, attributes } = confirmedCookie(ctx);
    const value = `${ctx.context.session?.session.id} ${Date.now() + CONFIRMED_SECONDS * 1000}`;
    await ctx.setSignedCookie(name, value, ctx.context.secret, attributes);
    return { status: true };
  },
);

const beforeAdding = createAuthMiddleware(async (ctx) => {
  const found = await getSessionFromCtx(ctx, { disableRefresh: true });
  const cookie = await ctx.getSignedCookie(confirmedCookie(ctx).name, ctx.context.secret);
  const [sessionId, until] = (cookie || "").split(" ");
  if (!found || sessionId !== found.session.id || Number(until) < Date.now()) throw unauthorized();
  if ((await getDb().$count(passkey, eq(passkey.userId, found.user.id))) >= MAX_PASSKEYS) {
    throw new APIError("CONFLICT", { code: "TOO_MANY_PASSKEYS", message: "Too many passkeys" });
  }
  if (ctx.body) return { context: { body: { name: "", createSession: false } } };
});

const afterAdding = createAuthMiddleware(async (ctx) => {
  const { returned, session } = ctx.context;
  if (isAPIError(returned) || !session) return;
  await getDb()
    .update(passkey)
    .set({ domain: currentDomain() })
    .where(and(eq(passkey.userId, session.user.id), isNull(passkey.domain)));
  ctx.setCookie(confirmedCookie(ctx).name, "", { ...confirmedCookie(ctx).attributes, maxAge: 0 });
  await announceWay(session.user.id, "added", way);
});

const ADDING = ["/passkey/generate-register-options", "/passkey/verify-registration"];

// Its own way of deleting one would delete the user's last way in too.
const { deletePasskey: _delete, updatePasskey: _rename, ...endpoints } = library.endpoints;

const plugin = {
  ...library,
  endpoints: { ...endpoints, confirmNewPasskey },
  hooks: {
    before: [{ matcher: ({ path = "" }) => ADDING.includes(path), handler: beforeAdding }],
    after: [{ matcher: ({ path }) => path === ADDING[1], handler: afterAdding }],
  },
  rateLimit: [{ pathMatcher: (path) => path.startsWith("/passkey/"), window: 10, max: 5 }],
} satisfies BetterAuthPlugin;

export const passkeySignIn: SignInMethod = {
  plugin,
  async listWays(owner, db) {
    const rows = await db
      .select()
      .from(passkey)
      .where(eq(passkey.userId, owner.id))
      .orderBy(asc(passkey.createdAt));
    return rows.map(({ id, name, domain, createdAt }) => ({
      ...way,
      id,
      name: name ?? undefined,
      addedAt: createdAt,
      problem: domain === currentDomain() ? undefined : "Made for another address of this site.",
      remove: (tx) =>
        tx.delete(passkey).where(and(eq(passkey.userId, owner.id), eq(passkey.id, id))),
    }));
  },
};
