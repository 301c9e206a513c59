import "server-only";
import type { Count, Limit } from "./limit";
import { countInMemory } from "./memory";
import { countInRedis } from "./redis";
import { chosenStore } from "./store";

/** Counts one call. Resolves with nothing if Redis is down and the limit says to refuse then. */
export async function countWithUpstash(limit: Limit, key: string): Promise<Count | undefined> {
  const store = chosenStore();
  if (store === "memory") return countInMemory(limit, key);
  const count = await countInRedis(store, limit, key);
  return count ?? (limit.whenDown === "count-locally" ? countInMemory(limit, key) : undefined);
}
