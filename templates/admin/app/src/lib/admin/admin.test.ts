import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { guardedLinks } from "@/generated/guarded-links";
import { isLockedOut } from "@/lib/auth/lockout";
import { user } from "@/lib/auth/schema";
import { getAuth } from "@/lib/auth/server";
import { getUser } from "@/lib/auth/session";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { requireAdmin } from "./access";
import { restoreUser, signOutUser, suspendUser } from "./actions";
import { listAudit } from "./audit";
import { PAGE_SIZE } from "./paging";
import { grantAdmin, revokeAdmin } from "./standing";
import { findUser, searchUsers } from "./users";

const browser = vi.hoisted(() => ({ cookie: "" }));
vi.mock("next/headers", () => ({ headers: async () => new Headers({ cookie: browser.cookie }) }));
vi.mock("next/cache", () => ({ refresh() {} }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [] }));

const origin = "http://app.localhost";
const password = "correct horse battery";
const notFound = { digest: expect.stringContaining("404") };
const refused = { error: expect.any(String) };

setUpTestDatabase();

beforeEach(() => {
  vi.stubEnv("APP_URL", origin);
  vi.stubEnv("BETTER_AUTH_SECRET", randomUUID() + randomUUID());
  // Better Auth logs each refusal.
  vi.spyOn(console, "error").mockImplementation(() => {});
});
afterEach(() => vi.restoreAllMocks());

async function post(path: string, body: object, cookie = "") {
  const headers = { "content-type": "application/json", origin, cookie };
  const init = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await getAuth().handler(new Request(`${origin}/api/auth${path}`, init));
  const cookies = response.headers.getSetCookie().map((line) => line.split(";")[0]);
  return { status: response.status, json: await response.json(), cookie: cookies.join("; ") };
}

async function signUp() {
  const email = `${randomUUID()}@example.com`;
  const { json, cookie } = await post("/sign-up/email", { name: "Test", email, password });
  return { id: String(json.user.id), email, cookie };
}

async function signInAsAdmin() {
  const admin = await signUp();
  await grantAdmin(admin.id);
  browser.cookie = admin.cookie;
  return admin;
}

function suspend(userId: string, reason = "Spam") {
  const form = new FormData();
  form.set("reason", reason);
  return suspendUser(userId, form);
}

const history = async (id: string) => (await listAudit(1, id)).rows.map(({ action }) => action);

describe("who is an admin", () => {
  it("is nobody, not even the first user: they get a 404, no link and no effect", async () => {
    const [first, target] = [await signUp(), await signUp()];
    for (const cookie of ["", first.cookie]) {
      browser.cookie = cookie;
      for (const act of [requireAdmin, suspend, restoreUser, signOutUser]) {
        await expect(act(target.id)).rejects.toMatchObject(notFound);
      }
    }
    expect(await guardedLinks.find(({ href }) => href === "/admin")?.isFor(first.id)).toBe(false);
    browser.cookie = target.cookie;
    expect(await getUser()).toMatchObject({ id: target.id });
    expect(await history(target.id)).toEqual([]);
  });

  it("changes with a grant and a revocation, in a session that is already open", async () => {
    const { id } = await signInAsAdmin();
    await grantAdmin(id);
    expect(await requireAdmin()).toMatchObject({ id });
    await revokeAdmin(id);
    await expect(requireAdmin()).rejects.toMatchObject(notFound);
    expect(await history(id)).toEqual(["admin_revoked", "admin_granted"]);
  });
});

describe("suspending", () => {
  it("closes every way in, until the account is restored", async () => {
    const { id, email, cookie } = await signUp();
    await signInAsAdmin();
    expect(await suspend(id)).toEqual({});
    expect(await isLockedOut(id)).toBe(true);
    expect((await post("/update-user", { name: "Still here" }, cookie)).status).toBe(401);
    expect(await post("/sign-in/email", { email, password })).toMatchObject({
      status: 403,
      cookie: "",
    });
    expect(await grantAdmin(id)).toEqual(refused);

    expect(await restoreUser(id)).toEqual({});
    expect((await post("/update-user", { name: "Old session" }, cookie)).status).toBe(401);
    expect((await post("/sign-in/email", { email, password })).status).toBe(200);
    expect(await history(id)).toEqual(["user_restored", "user_suspended"]);
  });

  it("refuses an admin, a missing reason, an unknown user and a repeat, and records none", async () => {
    const { id } = await signUp();
    const admin = await signInAsAdmin();
    expect(await suspend(admin.id)).toEqual(refused);
    expect(await suspend(id, " ")).toEqual(refused);
    expect(await suspend("no\0body")).toEqual(refused);
    expect(await restoreUser(id)).toEqual(refused);
    await Promise.all([suspend(id), suspend(id)]);
    expect(await history(id)).toEqual(["user_suspended"]);
    expect(await requireAdmin()).toMatchObject({ id: admin.id });
  });
});

it("ends one user's sessions, and keeps the record when both accounts are gone", async () => {
  const { id, email, cookie } = await signUp();
  const admin = await signInAsAdmin();
  expect(await signOutUser(id)).toEqual({});
  expect((await post("/update-user", { name: "New" }, cookie)).status).toBe(401);
  expect((await post("/sign-in/email", { email, password })).status).toBe(200);
  expect(await getUser()).toMatchObject({ id: admin.id });

  for (const gone of [id, admin.id]) await getDb().delete(user).where(eq(user.id, gone));
  expect((await listAudit(1, id)).rows).toMatchObject([
    { action: "sessions_ended", actorEmail: admin.email, targetEmail: null },
  ]);
});

it("finds users by plain text, and pages through them with none lost or repeated", async () => {
  const rows = Array.from({ length: PAGE_SIZE + 2 }, (_, n) => ({
    id: `paged-${n}`,
    name: n === 0 ? "100% Paged" : "Paged",
    email: `p${n}@example.com`,
  }));
  await getDb().insert(user).values(rows);
  const ids = async (search: string, page: unknown) =>
    (await searchUsers(search, page)).rows.map(({ id }) => id);

  const all = [...(await ids("PAGED", "1")), ...(await ids("PAGED", "2"))];
  expect(all.sort()).toEqual(rows.map(({ id }) => id).sort());
  expect(await ids("paged", "1e99")).toHaveLength(2);
  for (const page of ["-1", "x", undefined])
    expect(await ids("paged", page)).toHaveLength(PAGE_SIZE);
  for (const search of ["%", "p0@", "paged-0"]) expect(await ids(search, 1)).toEqual(["paged-0"]);
  for (const search of ["\\", "a\0b"]) expect(await ids(search, 1)).toEqual([]);
  expect(await findUser("nobody")).toBeUndefined();
});
