import "server-only";
import { createHash, randomBytes } from "node:crypto";

/** 256 random bits, as text that a double click selects whole. */
export function newToken(): string {
  return randomBytes(32).toString("hex");
}

export function isToken(value: unknown): value is string {
  return typeof value === "string" && /^[0-9a-f]{64}$/.test(value);
}

/** What to store and look up. A fast hash is enough: unlike a password, a token cannot be guessed. */
export function hashToken(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}
