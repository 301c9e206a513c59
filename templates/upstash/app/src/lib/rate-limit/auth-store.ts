import "server-only";
import { consume } from "./index";

/** Counts for Better Auth, which keeps its own rules and works out the caller's address itself. */
export const authLimitStore = {
  async consume(key: string, { window, max }: { window: number; max: number }) {
    const refusal = await consume(
      // Refusing would sign nobody in for as long as Redis is down.
      { name: `auth-${max}-in-${window}`, max, windowSeconds: window, whenDown: "count-locally" },
      key,
    );
    return { allowed: !refusal, retryAfter: refusal?.retryAfter ?? null };
  },
};
