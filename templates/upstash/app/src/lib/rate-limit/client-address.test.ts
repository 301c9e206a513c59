import { beforeEach, expect, test, vi } from "vitest";
import { clientAddress } from "./client-address";
import { checkRateLimitKeys } from "./store";

const from = (forwarded: string) => clientAddress(new Headers({ "x-forwarded-for": forwarded }));

beforeEach(() => {
  vi.stubEnv("VERCEL_ENV", "");
});

test.each([
  ["1", "203.0.113.7", "203.0.113.7"],
  ["1", "198.51.100.1, 203.0.113.7", "203.0.113.7"],
  ["2", "198.51.100.1, 203.0.113.7, 192.0.2.1", "203.0.113.7"],
  ["1", "203.0.113.7:51234", "203.0.113.7"],
  ["1", "2001:DB8:0:1:aaaa::1", "2001:db8:0:1::/64"],
  ["1", "[2001:db8::5]:443", "2001:db8:0:0::/64"],
  ["1", "::ffff:203.0.113.7", "::ffff:cb00:7107"],
  ["2", "203.0.113.7", "unknown"],
  ["1", "203.0.113.7, nonsense", "unknown"],
  ["1", "fe80::1%eth0", "unknown"],
  ["", "203.0.113.7", "unknown"],
])("behind %j proxies, %s is %s", (proxies, forwarded, expected) => {
  vi.stubEnv("TRUSTED_PROXIES", proxies);
  expect(from(forwarded)).toBe(expected);
});

test("Vercel counts as one proxy", () => {
  vi.stubEnv("TRUSTED_PROXIES", "");
  vi.stubEnv("VERCEL_ENV", "production");
  expect(from("203.0.113.7")).toBe("203.0.113.7");
});

test("any other deploy has to say how many there are", () => {
  vi.stubEnv("NODE_ENV", "production");
  vi.stubEnv("TRUSTED_PROXIES", "");
  vi.stubEnv("RATE_LIMIT_IN_MEMORY", "true");
  expect(checkRateLimitKeys).not.toThrow();
  vi.stubEnv("RATE_LIMIT_IN_MEMORY", "");
  vi.stubEnv("UPSTASH_REDIS_REST_URL", "https://redis.example");
  vi.stubEnv("UPSTASH_REDIS_REST_TOKEN", "test-token");
  expect(checkRateLimitKeys).toThrow("TRUSTED_PROXIES");
  vi.stubEnv("TRUSTED_PROXIES", "0");
  expect(from("203.0.113.7")).toBe("unknown");
});

test("a setting that is not a count is an error", () => {
  vi.stubEnv("TRUSTED_PROXIES", "true");
  expect(() => from("203.0.113.7")).toThrow("TRUSTED_PROXIES");
});
