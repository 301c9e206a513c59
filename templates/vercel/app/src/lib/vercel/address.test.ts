import { beforeEach, expect, test, vi } from "vitest";
import { adoptVercelAddress } from "./address";

function adopt(env: Record<string, string>) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  adoptVercelAddress();
  return process.env.APP_URL;
}

beforeEach(() => {
  vi.stubEnv("VERCEL_URL", "commit.example");
  vi.stubEnv("VERCEL_BRANCH_URL", "branch.example");
  vi.stubEnv("VERCEL_PROJECT_PRODUCTION_URL", "project.example");
  vi.stubEnv("APP_URL", "https://set.example");
  for (const name of ["VERCEL_TARGET_ENV", "PREVIEW_APP_URL", "BETTER_AUTH_TRUSTED_ORIGINS"]) {
    vi.stubEnv(name, "");
  }
});

test.each<[Record<string, string>, string]>([
  [{ VERCEL_ENV: "production" }, "set"],
  [{ VERCEL_ENV: "production", APP_URL: "" }, "project"],
  [{ VERCEL_ENV: "preview" }, "branch"],
  [{ VERCEL_ENV: "preview", VERCEL_BRANCH_URL: "" }, "commit"],
  [{ VERCEL_ENV: "preview", PREVIEW_APP_URL: "https://chosen.example" }, "chosen"],
  [{ VERCEL_ENV: "preview", VERCEL_TARGET_ENV: "staging" }, "set"],
  [{ VERCEL_ENV: "preview", VERCEL_URL: "" }, "set"],
  [{ VERCEL_ENV: "development" }, "set"],
  [{ VERCEL_ENV: "" }, "set"],
])("with %j the app is at %s.example", (env, host) => {
  expect(adopt(env)).toBe(`https://${host}.example`);
});

test("only a preview trusts more origins, and only its own", () => {
  adopt({ VERCEL_ENV: "production", BETTER_AUTH_TRUSTED_ORIGINS: "https://mine.example" });
  expect(process.env.BETTER_AUTH_TRUSTED_ORIGINS).toBe("https://mine.example");
  adopt({ VERCEL_ENV: "preview" });
  adopt({});
  expect(process.env.BETTER_AUTH_TRUSTED_ORIGINS).toBe(
    "https://mine.example,https://commit.example,https://branch.example",
  );
});
