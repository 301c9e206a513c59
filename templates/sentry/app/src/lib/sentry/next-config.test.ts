import { expect, test, vi } from "vitest";
import { withSourceMapUpload } from "./next-config";

test.each([
  { dsn: "", token: "" },
  { dsn: "http://key@127.0.0.1/1", token: "" },
  { dsn: "", token: "token" },
])("the build is untouched with DSN $dsn and token $token", ({ dsn, token }) => {
  vi.stubEnv("NEXT_PUBLIC_SENTRY_DSN", dsn);
  vi.stubEnv("SENTRY_AUTH_TOKEN", token);
  expect(withSourceMapUpload({ poweredByHeader: false })).toEqual({ poweredByHeader: false });
});
