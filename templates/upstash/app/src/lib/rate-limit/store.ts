import "server-only";
import { usesStandIn } from "@/lib/env";

export type RedisAccount = { url: string; token: string };

const read = (name: string) => process.env[name]?.trim();

/**
 * Where calls are counted. Memory is asked for by name: as a fallback it would hide missing keys,
 * and every serverless instance would hand out a whole allowance of its own.
 */
export function chosenStore(): "memory" | RedisAccount {
  if (usesStandIn("RATE_LIMIT_IN_MEMORY")) return "memory";
  // Vercel's Marketplace sets the same two values under its own names.
  const prefix = read("UPSTASH_REDIS_REST_URL") ? "UPSTASH_REDIS_REST" : "KV_REST_API";
  const url = read(`${prefix}_URL`);
  const token = read(`${prefix}_TOKEN`);
  if (!url || !token) {
    throw new Error(
      "Rate limits have nowhere to count. Set UPSTASH_REDIS_REST_URL and " +
        "UPSTASH_REDIS_REST_TOKEN, or locally RATE_LIMIT_IN_MEMORY=true.",
    );
  }
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new Error(`${prefix}_URL must be the REST address, which starts with https://.`);
  }
  return { url, token };
}

/** Throws if the environment leaves rate limits unusable. It opens no connection. */
export function checkRateLimitKeys(): void {
  chosenStore();
}
