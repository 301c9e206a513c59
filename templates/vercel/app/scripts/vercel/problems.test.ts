import { beforeEach, expect, test, vi } from "vitest";
import { deployProblems } from "./problems";

const check = vi.hoisted(() => vi.fn());
vi.mock("@/generated/deploy-checks", () => ({ deployChecks: [check] }));
vi.mock("@/generated/env-checks", () => ({ envChecks: [] }));
vi.mock("@/generated/env", () => ({
  envKeys: [
    { name: "APP_URL", required: true },
    { name: "DEMO_URL", local: "pglite:.data/pglite", required: true },
    { name: "DEMO_OUTBOX", local: "true" },
    { name: "DEMO_HOST", local: "https://eu.demo.example", service: "Demo" },
  ].map((key) => ({ ...key, requiredWith: [], choices: [], note: "" })),
}));

beforeEach(() => {
  vi.stubEnv("VERCEL_ENV", "production");
  vi.stubEnv("APP_URL", "https://app.example");
  vi.stubEnv("DEMO_URL", "postgres://app:hunter2@localhost.db.example/app");
  vi.stubEnv("DEMO_OUTBOX", "false");
  vi.stubEnv("DEMO_HOST", "https://eu.demo.example");
});

test("a complete environment passes", async () => {
  expect(await deployProblems()).toEqual([]);
});

test.each([
  ["VERCEL_ENV", ""],
  ["APP_URL", "app.example"],
  ["DEMO_URL", " "],
  ["DEMO_URL", "pglite:/tmp/elsewhere"],
  ["DEMO_URL", "postgres://app:hunter2@localhost:5432/app"],
  ["DEMO_OUTBOX", "true"],
])("%s=%j is refused by name", async (name, value) => {
  vi.stubEnv(name, value);
  const problems = await deployProblems();
  expect(problems).toEqual([expect.stringContaining(name)]);
  expect(problems[0]).not.toContain("hunter2");
});

test("every problem is listed at once, with those that a battery finds", async () => {
  vi.stubEnv("DEMO_URL", "");
  check.mockRejectedValueOnce(new Error("No bucket."));
  expect(await deployProblems()).toEqual(["DEMO_URL is not set.", "No bucket."]);
});
