// For tests of actions and pages. The database, the accounts and their sessions are all real.
import { beforeEach, vi } from "vitest";
import { setUpTestAuth } from "@/lib/auth/testing";
import { setUpTestDatabase } from "@/lib/db/testing";
import { inTestRequest } from "@/lib/test-request";

export { createTestUser } from "@/lib/auth/testing";

/** Call it once, at the top of the file. Its tests share a database, so each makes its own users. */
export function setUpActionTests(): void {
  setUpTestDatabase();
  setUpTestAuth();
  // Where rate limits would count in Redis.
  beforeEach(() => void vi.stubEnv("RATE_LIMIT_IN_MEMORY", "true"));
}

/**
 * Makes the call as a user from `createTestUser`, or as a visitor for null. It gives what the call
 * returned, or `{ redirect: "/path" }`, or `{ notFound: true }`.
 */
export function callAs<Result>(user: { cookie: string } | null, call: () => Promise<Result>) {
  return inTestRequest(user ? { cookie: user.cookie } : {}, call);
}

/** What a browser sends for these fields. A list is one name sent several times. */
export function form(fields: Record<string, string | string[]>): FormData {
  const data = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) data.append(name, value);
  }
  return data;
}
