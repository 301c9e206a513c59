import type { Count, Limit } from "./limit";

export const MAX_SUBJECTS = 10_000;

type Window = { resetAt: number; counts: Map<string, number> };

// Next evaluates this module once per bundle and again on each edit. They all share these counts.
const shared = globalThis as { rateLimitWindows?: Map<string, Window> };

/** Counts in this process, in the same windows as Redis would. */
export function countInMemory(limit: Limit, key: string): Count {
  const length = limit.windowSeconds * 1000;
  const resetAt = (Math.floor(Date.now() / length) + 1) * length;

  shared.rateLimitWindows ??= new Map();
  let window = shared.rateLimitWindows.get(limit.name);
  if (window?.resetAt !== resetAt) {
    window = { resetAt, counts: new Map() };
    shared.rateLimitWindows.set(limit.name, window);
  }

  // Once it is full, newcomers share a counter. Evicting would let a flood wipe anybody's count.
  const { counts } = window;
  const counter = counts.has(key) || counts.size < MAX_SUBJECTS ? key : "overflow";
  const count = (counts.get(counter) ?? 0) + 1;
  counts.set(counter, count);
  return { allowed: count <= limit.max, resetAt };
}
