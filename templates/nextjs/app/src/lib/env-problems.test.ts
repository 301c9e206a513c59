import { beforeEach, expect, test, vi } from "vitest";
import { envProblems } from "./env-problems";

const check = vi.hoisted(() => vi.fn());
vi.mock("@/generated/env-checks", () => ({ envChecks: [check] }));
vi.mock("@/generated/env", () => ({
  envKeys: [
    { name: "APP_URL", required: true },
    { name: "DEMO_SECRET", required: true, minLength: 8 },
    { name: "DEMO_URL", unsafe: "^local:", because: "It would be lost." },
    { name: "DEMO_MODE", choices: ["one", "two"] },
    { name: "DEMO_TOKEN", requiredWith: ["DEMO_MODE=two", "DEMO_HOST"] },
    { name: "DEMO_OUTBOX", standIn: true },
    { name: "DEMO_KEY", service: "Demo" },
    { name: "DEMO_WEBHOOK", service: "Demo" },
    { name: "DEMO_REGION", service: "Demo", local: "eu" },
  ].map((key) => ({ requiredWith: [], choices: [], minLength: 0, note: "", ...key })),
}));

beforeEach(() => {
  vi.stubEnv("APP_URL", "https://app.example");
  vi.stubEnv("DEMO_SECRET", "long enough");
  vi.stubEnv("DEMO_MODE", "one");
  vi.stubEnv("DEMO_OUTBOX", "false");
  vi.stubEnv("DEMO_REGION", "eu");
});

test("a complete environment passes", async () => {
  expect(await envProblems(true)).toEqual([]);
});

test.each([
  ["APP_URL", "", "APP_URL", true],
  ["APP_URL", "private.example", "APP_URL", true],
  ["APP_URL", "http://private.example", "APP_URL", false],
  ["APP_URL", "https://private.localhost", "APP_URL", false],
  ["DEMO_SECRET", " ", "DEMO_SECRET", true],
  ["DEMO_SECRET", "private", "DEMO_SECRET", true],
  ["DEMO_SECRET", "privateprivate", "DEMO_SECRET", false],
  ["NODE_TLS_REJECT_UNAUTHORIZED", "0", "NODE_TLS_REJECT_UNAUTHORIZED", false],
  ["DEMO_URL", "local:private", "DEMO_URL", true],
  ["DEMO_MODE", "private", "DEMO_MODE", true],
  ["DEMO_MODE", "two", "DEMO_TOKEN", true],
  ["DEMO_HOST", "private", "DEMO_TOKEN", true],
  ["DEMO_OUTBOX", "true", "DEMO_OUTBOX", false],
  ["DEMO_KEY", "private", "DEMO_WEBHOOK", false],
])("%s=%j is one problem, about %s", async (name, value, key, stopsServer) => {
  vi.stubEnv(name, value);
  const problems = await envProblems(true);
  expect(problems).toEqual([{ key, stopsServer, text: expect.stringContaining(key) }]);
  expect(problems[0]?.text).not.toContain("private");
});

test("a local server may have what a deployed one may not", async () => {
  vi.stubEnv("APP_URL", "http://localhost:3000");
  vi.stubEnv("DEMO_SECRET", "short");
  vi.stubEnv("DEMO_URL", "local:data");
  vi.stubEnv("DEMO_MODE", "two");
  vi.stubEnv("DEMO_OUTBOX", "true");
  expect(await envProblems(false)).toEqual([]);
});

test("every problem is listed at once, with those that a battery finds", async () => {
  vi.stubEnv("DEMO_SECRET", "");
  vi.stubEnv("TRUSTED_PROXIES", "many");
  check.mockRejectedValueOnce(new Error("No bucket."));
  expect((await envProblems(true)).map(({ text }) => text)).toEqual([
    "DEMO_SECRET is not set.",
    expect.stringContaining("TRUSTED_PROXIES"),
    "No bucket.",
  ]);
});
