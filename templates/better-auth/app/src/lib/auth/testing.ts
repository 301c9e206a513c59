// For tests that need real accounts and sessions. They work with and without a mailer.
import crypto, { randomUUID } from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import { beforeEach, vi } from "vitest";
import { POST } from "@/app/api/auth/[...all]/route";
import { appUrl } from "@/lib/env";
import { storedUserId } from "./owner";
import { getAuth } from "./server";

export const testPassword = "correct horse battery";

// Hashing a password is slow on purpose, and would take most of these tests' time.
const { scrypt } = crypto;
const cheapScrypt = (...[password, salt, length, options, done]: Parameters<typeof scrypt>) =>
  scrypt(password, salt, length, { ...options, N: 2 }, done);
Object.assign(crypto, { scrypt: cheapScrypt });
syncBuiltinESMExports();

/** Sets the keys that accounts need, for each test of a file. Call `setUpTestDatabase` too. */
export function setUpTestAuth(): void {
  const secret = randomUUID() + randomUUID();
  beforeEach(() => {
    vi.stubEnv("APP_URL", "http://app.localhost");
    vi.stubEnv("BETTER_AUTH_SECRET", secret);
  });
}

/** Posts to /api/auth as a page would. The answer's `cookie` holds the cookies that it set. */
export async function postToAuth(path: string, body: object, headers: Record<string, string> = {}) {
  const response = await POST(
    new Request(`${appUrl()}/api/auth${path}`, {
      method: "POST",
      headers: { "content-type": "application/json", origin: appUrl(), ...headers },
      body: JSON.stringify(body),
    }),
  );
  const cookies = response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
  const json = await response.json().catch(() => null);
  return { status: response.status, code: json?.code, json, cookie: cookies.join("; ") };
}

type Details = { name?: string; email?: string; emailVerified?: boolean };

/** Makes an account whose password is `testPassword`, and signs it in. No email is sent. */
export async function createTestUser(details: Details = {}) {
  const { name = "Test", email = `${randomUUID()}@example.com`, emailVerified = true } = details;
  const { internalAdapter: store, password } = await getAuth().$context;
  const { id } = await store.createUser(
    { name, email, emailVerified: true },
    { method: "email-password" },
  );
  await store.linkAccount({
    userId: id,
    accountId: id,
    providerId: "credential",
    password: await password.hash(testPassword),
  });
  const { cookie } = await postToAuth("/sign-in/email", { email, password: testPassword });
  // Afterwards, because an address that is not verified cannot sign in where there is a mailer.
  if (!emailVerified) await store.updateUser(id, { emailVerified });
  return { id: storedUserId(id), name, email, cookie };
}
