import "server-only";
import type { BetterAuthOptions } from "better-auth";
import { reportServerError } from "@/lib/report-error";

export const REQUEST_FAILED = "An account request failed.";

/** It logs these with an error, though the cause is the caller's: a stale page, or a bad passkey. */
const REFUSALS = [
  "Failed to parse state",
  "Failed to verify registration",
  "Failed to verify authentication",
];

/** Better Auth catches many failures and only logs them. It logs refusals too, most with no error. */
export const logger = {
  log(level, message, ...details) {
    const error = details.find((detail) => detail instanceof Error);
    if (level === "error" && error && !REFUSALS.includes(message))
      reportServerError(error, REQUEST_FAILED);
    else console[level](`[Better Auth] ${message}`, ...details);
  },
} satisfies BetterAuthOptions["logger"];
