export type Limit = {
  /** Part of each counter's key, so two limits must not share one. */
  name: string;
  /** How many calls one subject may make in a window. */
  max: number;
  /** With Redis, windows follow the clock. In the database, one starts with its first call. */
  windowSeconds: number;
  /**
   * With Upstash, what happens while Redis does not answer. "refuse" is for whatever costs money.
   * With "count-locally" each server counts on its own, so a caller gets `max` from every one.
   */
  whenDown: "refuse" | "count-locally";
};

/** A store's answer. `resetAt` is the end of the window, in milliseconds since 1970. */
export type Count = { allowed: boolean; resetAt: number };

/** Names each limit after its key. */
export function defineLimits<Name extends string>(
  limits: Record<Name, Omit<Limit, "name">>,
): Record<Name, Limit> {
  const named = Object.entries<Omit<Limit, "name">>(limits).map(([name, limit]) => {
    if (!Number.isInteger(limit.max) || limit.max < 0 || !(limit.windowSeconds >= 1)) {
      throw new Error(`The limit ${name} needs a whole max, and a window of a second or more.`);
    }
    return [name, { ...limit, name }];
  });
  return Object.fromEntries(named);
}
