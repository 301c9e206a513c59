import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { resetCleanups } from "@/generated/reset-cleanups";
import { storedUserId } from "@/lib/auth/owner";
import { user } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { reportServerError } from "@/lib/report-error";
import { createApiKey, revokeApiKey } from "./actions";
import { issueKey, listKeys } from "./keys";
import { callLimit, keyLimits } from "./limits";
import { apiKey } from "./schema";
import { allowOnly, withApiKey } from "./with-api-key";

const fake = vi.hoisted(() => ({ requireUser: vi.fn(), lockout: vi.fn(), stores: [] as object[] }));
vi.mock("@/generated/auth-limit-stores", () => ({ authLimitStores: fake.stores }));
vi.mock("@/lib/auth/session", () => ({ requireUser: fake.requireUser }));
vi.mock("@/generated/lockouts", () => ({ lockouts: [fake.lockout] }));
vi.mock("@/generated/plan-sources", () => ({ planSources: [] }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [] }));
vi.mock("@/lib/report-error", () => ({ reportServerError: vi.fn() }));
vi.mock("next/cache", () => ({ refresh() {} }));

setUpTestDatabase();
beforeEach(() => vi.resetAllMocks());

async function signIn() {
  const id = storedUserId(randomUUID());
  await getDb()
    .insert(user)
    .values({ id, name: "Test", email: `${id}@example.com` });
  fake.requireUser.mockResolvedValue({ id });
  return id;
}

function create(fields: Record<string, string> = {}) {
  const form = new FormData();
  const all = { name: "CI", lifetime: "never", ...fields };
  for (const [name, value] of Object.entries(all)) form.set(name, value);
  return createApiKey(form);
}

async function userWithKey() {
  const userId = await signIn();
  const { key = "" } = await create();
  const [row] = await listKeys(userId);
  const set = (values: Partial<typeof apiKey.$inferInsert>) =>
    getDb().update(apiKey).set(values).where(eq(apiKey.userId, userId));
  return { userId, key, keyId: row?.id ?? "", set };
}

const whoAmI = withApiKey((_request, caller) => Response.json({ id: caller.user.id }));
const send = (headers: HeadersInit, query = "") =>
  whoAmI(new Request(`http://app.localhost/api/v1/test${query}`, { headers }), {});

/** The caller's id, or the refusal's status and code. */
async function call(key: string): Promise<string> {
  const response = await send({ authorization: `Bearer ${key}` });
  const body = await response.json();
  return body.id ?? `${response.status} ${body.error.code}`;
}

describe("creating and revoking", () => {
  it("shows a key once, and stores nothing that works as one", async () => {
    const { userId, key } = await userWithKey();
    expect(await call(key)).toBe(userId);
    const [row] = await getDb().select().from(apiKey).where(eq(apiKey.userId, userId));
    expect(JSON.stringify(row)).not.toContain(key.slice(-20));
    expect(await call(key.slice(0, -64) + row?.keyHash)).toBe("401 invalid_key");
  });

  it("refuses a bad name, an unknown lifetime, a visitor, and one key too many", async () => {
    const userId = await signIn();
    for (const name of [" ", "a\0b", "n".repeat(keyLimits.nameMax + 1)]) {
      expect(await create({ name })).toHaveProperty("fieldErrors.name");
    }
    expect(await create({ lifetime: "-1" })).toHaveProperty("fieldErrors.lifetime");
    fake.requireUser.mockRejectedValueOnce(new Error("sign in"));
    await expect(create()).rejects.toThrow("sign in");
    expect(await listKeys(userId)).toEqual([]);

    await Promise.all(Array.from({ length: keyLimits.keysPerUser + 3 }, () => create()));
    expect(await listKeys(userId)).toHaveLength(keyLimits.keysPerUser);
  });

  it("lets only its owner see and revoke a key", async () => {
    const { userId, key, keyId } = await userWithKey();
    expect(await listKeys(await signIn())).toEqual([]);
    expect(await revokeApiKey(keyId)).toEqual(await revokeApiKey(crypto.randomUUID()));
    expect(await call(key)).toBe(userId);

    fake.requireUser.mockResolvedValue({ id: userId });
    expect(await revokeApiKey(keyId)).toEqual({});
    expect(await call(key)).toBe("401 invalid_key");
  });

  it("ends a user's keys, and nobody else's, with a password reset or the account", async () => {
    const [reset, deleted, other] = [await userWithKey(), await userWithKey(), await userWithKey()];
    const cleanUp = () => Promise.all(resetCleanups.map((cleanup) => cleanup(reset.userId)));
    expect(await cleanUp()).toContain("API keys");
    expect(await cleanUp()).not.toContain("API keys");
    await getDb().delete(user).where(eq(user.id, deleted.userId));
    expect(await call(reset.key)).toBe("401 invalid_key");
    expect(await call(deleted.key)).toBe("401 invalid_key");
    expect(await call(other.key)).toBe(other.userId);
  });
});

describe("withApiKey", () => {
  it("takes a key only as a bearer token, and lets no answer be cached", async () => {
    const { key } = await userWithKey();
    const refusals = [send({}, `?key=${key}`), send({ cookie: key }), send({ authorization: key })];
    for (const refusal of await Promise.all(refusals)) {
      expect([refusal.status, refusal.headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
    }
    expect(await call(`${key}0`)).toBe("401 invalid_key");
    const response = await send({ authorization: `bearer ${key}` });
    expect([response.status, response.headers.get("cache-control")]).toEqual([200, "no-store"]);
  });

  it("refuses a key once its days are over", async () => {
    const { userId, set } = await userWithKey();
    const key = String(await issueKey(userId, "Short", 1));
    const [newest] = await listKeys(userId);
    expect((Number(newest?.expiresAt) - Date.now()) / 86_400_000).toBeCloseTo(1);
    expect(await call(key)).toBe(userId);
    await set({ expiresAt: new Date(Date.now() - 1) });
    expect(await call(key)).toBe("401 expired_key");
  });

  it("refuses a key for as long as its owner is locked out", async () => {
    const { userId, key } = await userWithKey();
    fake.lockout.mockImplementationOnce(async (id) => id === userId);
    expect(await call(key)).toBe("403 account_suspended");
    expect(await call(key)).toBe(userId);
  });

  it("limits a user's calls over all their keys, in the shared store if there is one", async () => {
    const { max } = callLimit;
    onTestFinished(() => {
      callLimit.max = max;
      fake.stores.length = 0;
    });
    callLimit.max = 1;
    const [{ userId, key }, other] = [await userWithKey(), await userWithKey()];
    expect(await call(key)).toBe(userId);
    const refusal = await send({ authorization: `Bearer ${await issueKey(userId, "Second", 1)}` });
    expect(refusal.status).toBe(429);
    expect(Number(refusal.headers.get("retry-after"))).toBeGreaterThan(0);

    fake.stores.push({ consume: async () => ({ allowed: false, retryAfter: 5 }) });
    expect(await call(other.key)).toBe("429 rate_limited");
    fake.stores.length = 0;
    expect(await call(other.key)).toBe(other.userId);
  });

  it("reports an error, and answers in JSON without its details", async () => {
    const { key } = await userWithKey();
    const failure = new Error("internal detail");
    const broken = withApiKey(() => Promise.reject(failure));
    const headers = { authorization: `Bearer ${key}` };
    const response = await broken(new Request("http://app.localhost", { headers }), {});
    expect(response.status).toBe(500);
    expect(await response.text()).not.toContain(failure.message);

    fake.lockout.mockRejectedValue(failure);
    expect(await call(key)).toBe("500 internal_error");
    expect(vi.mocked(reportServerError).mock.calls.map(([error]) => error)).toEqual([
      failure,
      failure,
    ]);
  });

  it("has a JSON refusal for the methods that a route lacks", async () => {
    const response = allowOnly("GET", "POST").DELETE();
    expect([response.status, response.headers.get("allow")]).toEqual([405, "GET, POST"]);
    expect(await response.json()).toMatchObject({ error: { code: "method_not_allowed" } });
  });

  it("records the last use, at most once a minute", async () => {
    const { userId, key, set } = await userWithKey();
    const lastUse = async () => Number((await listKeys(userId))[0]?.lastUsedAt);
    const start = Date.now();
    await call(key);
    expect(await lastUse()).toBeGreaterThanOrEqual(start);
    for (const [ago, moves] of [
      [1_000, false],
      [61_000, true],
    ] as const) {
      const lastUsedAt = new Date(Date.now() - ago);
      await set({ lastUsedAt });
      await call(key);
      expect((await lastUse()) > Number(lastUsedAt)).toBe(moves);
    }
  });
});
