// Better Auth counts a wrong code after checking it, so guesses side by side all get through, and
// it accepts a code again for as long as the code is current. These count first.
import "server-only";
import { APIError } from "better-auth/api";
import { countCall, uncountCall } from "@/lib/auth/counter";

/** For each account. Backup codes have their own, so a stranger's guesses do not block them. */
export const guessLimits = {
  app: [
    { max: 10, window: 15 * 60 },
    { max: 30, window: 24 * 60 * 60 },
  ],
  backup: [{ max: 10, window: 15 * 60 }],
} as const;

export type CodeKind = keyof typeof guessLimits;

const subjectOf = (userId: string, kind: CodeKind, window: number) =>
  `${kind} code ${window} ${userId}`;

export async function countGuess(userId: string, kind: CodeKind): Promise<void> {
  for (const rule of guessLimits[kind]) {
    if ((await countCall(subjectOf(userId, kind, rule.window), rule)).allowed) continue;
    throw new APIError("TOO_MANY_REQUESTS", { code: "TOO_MANY_CODES", message: "Too many codes" });
  }
}

/** For a code that was right. Earlier wrong ones still count, since they may be a stranger's. */
export async function uncountGuess(userId: string, kind: CodeKind): Promise<void> {
  for (const { window } of guessLimits[kind]) await uncountCall(subjectOf(userId, kind, window));
}

/** An app's code is current for 90 seconds. Only the first request that sends it is checked. */
export async function spendCode(userId: string, code: string): Promise<void> {
  if ((await countCall(`used code ${userId} ${code}`, { max: 1, window: 120 })).allowed) return;
  throw new APIError("UNAUTHORIZED", { code: "INVALID_CODE", message: "Invalid code" });
}
