import "server-only";
import { createHash } from "node:crypto";
import { rateCounters } from "@/generated/rate-counters";
import type { Limit } from "./limit";

export type Refusal = {
  /** 429 for a caller who is over the limit, and 503 if it could not be checked. */
  status: 429 | 503;
  /** In seconds. */
  retryAfter: number;
  /** A sentence for the user. */
  error: string;
};

/** Counts one call by `subject`, such as a user's id. Resolves with nothing if it may go ahead. */
export async function consume(limit: Limit, subject: string): Promise<Refusal | undefined> {
  const [counter] = rateCounters;
  if (!counter) {
    throw new Error("Rate limits have nowhere to count. Run `loadout add upstash`.");
  }
  // Hashed, so that a key has one length and no address is stored in plain text.
  const count = await counter(limit, createHash("sha256").update(subject).digest("base64url"));
  if (!count) {
    return {
      status: 503,
      retryAfter: 10,
      error: "This is not available right now. Try again soon.",
    };
  }
  if (count.allowed) return undefined;
  const retryAfter = Math.max(1, Math.ceil((count.resetAt - Date.now()) / 1000));
  return { status: 429, retryAfter, error: `Too many requests. Try again ${inWords(retryAfter)}.` };
}

/** For a route handler: the response to return, or nothing if the call may go ahead. */
export async function limitRoute(limit: Limit, subject: string): Promise<Response | undefined> {
  const refusal = await consume(limit, subject);
  if (!refusal) return undefined;
  const { status, retryAfter, error } = refusal;
  return Response.json({ error }, { status, headers: { "Retry-After": String(retryAfter) } });
}

/** For a server action, which cannot set a status: the state to return, or nothing. */
export async function limitAction(
  limit: Limit,
  subject: string,
): Promise<{ error: string } | undefined> {
  const refusal = await consume(limit, subject);
  return refusal && { error: refusal.error };
}

function inWords(seconds: number): string {
  const words = new Intl.RelativeTimeFormat("en");
  if (seconds <= 90) return words.format(seconds, "second");
  if (seconds <= 90 * 60) return words.format(Math.ceil(seconds / 60), "minute");
  return words.format(Math.ceil(seconds / 3600), "hour");
}
