// A server action's arguments are whatever the caller sent, whatever their types say.
import type { Upgrade } from "@/lib/plan-limits/types";

/** What an action tells its form. An empty one is a success with nothing to say. */
export type Outcome = {
  error?: string;
  /** Errors by field name, shown under those fields in place of `error`. Set `error` too. */
  fieldErrors?: Record<string, string>;
  /** A plan that would allow it, shown with `error`. */
  upgrade?: Upgrade;
  success?: string;
};

/** PostgreSQL throws on a malformed uuid, where the answer should be "not found". */
export function isUuid(value: unknown): value is string {
  return typeof value === "string" && /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(value);
}

/** One trimmed line of text, or undefined if it is blank, too long or not text. */
export function lineOf(value: unknown, maxLength: number): string | undefined {
  if (typeof value !== "string" || value.length > maxLength || /\p{Cc}/u.test(value)) return;
  // Zero-width characters and the blank Braille pattern are not spaces, but show nothing either.
  return /[^\s\p{Default_Ignorable_Code_Point}\u2800]/u.test(value) ? value.trim() : undefined;
}
