// A sign-in that waits for its code. Better Auth starts one only after a password. This makes the
// same cookie and records for any method, and its endpoints then finish the sign-in.
import "server-only";
import { deleteSessionCookie } from "better-auth/cookies";
import type { Context } from "@/lib/auth/context";
import { signInOf } from "@/lib/auth/methods/admit";
import { newToken } from "@/lib/auth/tokens";

const SECONDS = 10 * 60;

const cookieOf = ({ context }: Context) =>
  context.createAuthCookie("two_factor", { maxAge: SECONDS });

export async function beginChallenge(ctx: Context, userId: string): Promise<void> {
  const { internalAdapter, secret } = ctx.context;
  // It carries the first step's method, for the sign-in event.
  const identifier = `2fa-${newToken()}:${signInOf(ctx).method ?? ""}`;
  const expiresAt = new Date(Date.now() + SECONDS * 1000);
  // With the user's id as its value, it ends with their links, as when the password changes.
  await internalAdapter.createVerificationValue({ identifier, value: userId, expiresAt });
  const attempts = { identifier: `2fa-attempts-${identifier}`, value: "0", expiresAt };
  await internalAdapter.createVerificationValue(attempts);
  // Otherwise Better Auth would check the code against whoever is signed in already.
  deleteSessionCookie(ctx);
  const { name, attributes } = cookieOf(ctx);
  await ctx.setSignedCookie(name, identifier, secret, attributes);
}

export async function findChallenge(ctx: Context) {
  const identifier = await ctx.getSignedCookie(cookieOf(ctx).name, ctx.context.secret);
  if (!identifier) return;
  const found = await ctx.context.internalAdapter.findVerificationValue(identifier);
  if (!found || found.expiresAt <= new Date()) return;
  return { id: identifier, userId: found.value, method: identifier.split(":")[1] };
}
