// Every way of signing in creates a session, so this is the one place that decides who gets in.
// A method that says nothing about itself is asked for the second factor.
import "server-only";
import { APIError } from "better-auth/api";
import { eq } from "drizzle-orm";
import { signInMethods } from "@/generated/sign-in-methods";
import { getDb } from "@/lib/db";
import { emit } from "@/lib/events";
import type { Context } from "../context";
import { authEvents } from "../events";
import { isLockedOut } from "../lockout";
import { lockedOutError } from "../lockout-pass";
import { safeNext, withNext } from "../redirects";
import { session } from "../schema";

/** What is known about the sign-in that one request makes. A method's hooks fill it in. */
type SignIn = {
  /** For events. With none, a new session is not reported as a sign-in. */
  method?: string;
  /** Where it leads, unless the request's query says so. */
  next?: string;
  isNewUser?: boolean;
  /** Set it only where no session can be created without that proof. */
  hasSecondFactor?: boolean;
  /** Whether what was just proved still opens the account. A reset may have come in between. */
  isStillValid?(): Promise<boolean>;
  /** The page that asks for the second factor, once the sign-in has been held for it. */
  heldAt?: string;
};

const signIns = new WeakMap<object, SignIn>();

export function signInOf({ context }: Pick<Context, "context">): SignIn {
  const signIn = signIns.get(context) ?? {};
  signIns.set(context, signIn);
  return signIn;
}

export async function findSecondFactor(userId: string) {
  for (const { secondFactor } of signInMethods) {
    if (await secondFactor?.isOn(userId)) return secondFactor;
  }
}

/** The second factor comes first: a locked-out user is given a pass, which opens their billing. */
async function check(ctx: Context | null, userId: string): Promise<void> {
  const factor = ctx && signInOf(ctx).hasSecondFactor ? undefined : await findSecondFactor(userId);
  if (factor) {
    if (!ctx) throw new Error("Outside a request, a user with a second factor gets no session.");
    await factor.begin(ctx, userId);
    const signIn = signInOf(ctx);
    signIn.heldAt = withNext(factor.page, safeNext(signIn.next ?? ctx.query?.next));
    const body = { code: "SECOND_FACTOR_REQUIRED", message: "Second factor required" };
    throw new APIError("FORBIDDEN", { ...body, url: signIn.heldAt });
  }
  if (await isLockedOut(userId)) {
    await getDb().delete(session).where(eq(session.userId, userId));
    throw await lockedOutError(ctx, userId);
  }
}

/**
 * Runs once a session's row exists and before anybody has its token. So a lockout, a reset or a new
 * second factor at the same moment either is seen here, or finds the row to delete.
 */
export async function admit(created: { id: string; userId: string }, ctx: Context | null) {
  try {
    if (ctx && (await signInOf(ctx).isStillValid?.()) === false) {
      throw new APIError("UNAUTHORIZED", { code: "UNAUTHORIZED", message: "Unauthorized" });
    }
    await check(ctx, created.userId);
  } catch (error) {
    await getDb().delete(session).where(eq(session.id, created.id));
    throw error;
  }
  const { method, isNewUser } = ctx ? signInOf(ctx) : {};
  if (method && !isNewUser) emit(authEvents, "user_signed_in", created.userId, { method });
}

/** For somebody who has proved who they are in a request that creates no session. */
export async function refuseIfLockedOut(ctx: Context, userId: string): Promise<void> {
  if (await isLockedOut(userId)) await check(ctx, userId);
}
