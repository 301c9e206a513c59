import { eq } from "drizzle-orm";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { guardedLinks } from "@/generated/guarded-links";
import { isLockedOut } from "@/lib/auth/lockout";
import { user } from "@/lib/auth/schema";
import { getUser } from "@/lib/auth/session";
import {
  createTestUser,
  testPassword as password,
  postToAuth,
  setUpTestAuth,
} from "@/lib/auth/testing";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { requireAdmin } from "./access";
import { endSubscription, restoreUser, signOutUser, suspendUser } from "./actions";
import { listAudit } from "./audit";
import { findNamedAccount, findProvenAccount } from "./named-account";
import { PAGE_SIZE } from "./paging";
import { grantAdmin, revokeAdmin } from "./standing";
import { findUser, searchUsers } from "./users";

const browser = vi.hoisted(() => ({ cookie: "" }));
vi.mock("next/headers", () => ({ headers: async () => new Headers({ cookie: browser.cookie }) }));
const billing = vi.hoisted(() => ({ describe: vi.fn(), end: vi.fn() }));
vi.mock("@/generated/account-billing", () => ({ accountBilling: [billing] }));
vi.mock("next/cache", () => ({ refresh() {} }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [] }));

const notFound = { digest: expect.stringContaining("404") };
const refused = expect.objectContaining({ error: expect.any(String) });

setUpTestDatabase();
setUpTestAuth();

beforeEach(() => {
  // Better Auth logs each refusal.
  vi.spyOn(console, "error").mockImplementation(() => {});
});
afterEach(() => vi.restoreAllMocks());

async function signInAsAdmin() {
  const admin = await createTestUser();
  await grantAdmin(admin.id);
  browser.cookie = admin.cookie;
  return admin;
}

function withReason(reason: string) {
  const form = new FormData();
  form.set("reason", reason);
  return form;
}

const suspend = (id: string, reason = "Spam") => suspendUser(id, withReason(reason));
const endPlan = (id: string, reason = "Fraud") => endSubscription(id, withReason(reason));
const history = async (id: string) => (await listAudit(1, id)).rows.map(({ action }) => action);

describe("who is an admin", () => {
  it("is nobody, not even the first user: they get a 404, no link and no effect", async () => {
    const [first, target] = [await createTestUser(), await createTestUser()];
    for (const cookie of ["", first.cookie]) {
      browser.cookie = cookie;
      for (const act of [requireAdmin, suspend, restoreUser, signOutUser, endPlan]) {
        await expect(act(target.id)).rejects.toMatchObject(notFound);
      }
    }
    expect(await guardedLinks.find(({ href }) => href === "/admin")?.isFor(first.id)).toBe(false);
    browser.cookie = target.cookie;
    expect(await getUser()).toMatchObject({ id: target.id });
    expect(await history(target.id)).toEqual([]);
  });

  it("is named by a verified address or by an id, never by an unverified address", async () => {
    const verified = await createTestUser();
    expect((await findProvenAccount(` ${verified.email.toUpperCase()} `)).id).toBe(verified.id);
    const { id, email } = await createTestUser({ emailVerified: false });
    await expect(findProvenAccount(email)).rejects.toThrow("is not verified");
    expect((await findProvenAccount(id)).email).toBe(email);
    // Taking the role away needs no proof.
    expect((await findNamedAccount(email)).id).toBe(id);
    await expect(findNamedAccount("nobody@example.com")).rejects.toThrow("No account");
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
    const { id, email, cookie } = await createTestUser();
    await signInAsAdmin();
    expect(await suspend(id)).toEqual({});
    expect(await isLockedOut(id)).toBe(true);
    expect((await postToAuth("/update-user", { name: "Still here" }, { cookie })).status).toBe(401);
    expect(await postToAuth("/sign-in/email", { email, password })).toMatchObject({
      status: 403,
      cookie: expect.not.stringContaining("session"),
    });
    expect(await grantAdmin(id)).toEqual(refused);

    expect(await restoreUser(id)).toEqual({});
    expect((await postToAuth("/update-user", { name: "Old session" }, { cookie })).status).toBe(
      401,
    );
    expect((await postToAuth("/sign-in/email", { email, password })).status).toBe(200);
    expect(await history(id)).toEqual(["user_restored", "user_suspended"]);
  });

  it("refuses an admin, a missing reason, an unknown user and a repeat, and records none", async () => {
    const { id } = await createTestUser();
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

describe("ending a subscription", () => {
  beforeEach(() => {
    billing.describe.mockReset().mockResolvedValue({ canEnd: true });
    billing.end.mockReset();
  });

  it("records who asked and why, and says that it ended only if it did", async () => {
    const { id } = await createTestUser();
    const admin = await signInAsAdmin();
    billing.end.mockRejectedValueOnce(new Error("down"));
    expect(await endPlan(id)).toEqual(refused);
    expect(await history(id)).toEqual(["subscription_end_requested"]);

    expect(await endPlan(id)).toEqual({});
    expect(billing.end).toHaveBeenLastCalledWith(id);
    expect((await listAudit(1, id)).rows.slice(0, 2)).toMatchObject([
      { action: "subscription_ended", actorEmail: admin.email },
      { action: "subscription_end_requested", actorEmail: admin.email, reason: "Fraud" },
    ]);
  });

  it("refuses a missing reason, an unknown user and one with nothing to end", async () => {
    const { id } = await createTestUser();
    await signInAsAdmin();
    expect([await endPlan(id, " "), await endPlan("nobody")]).toEqual([refused, refused]);
    billing.describe.mockResolvedValue({ canEnd: false });
    expect(await endPlan(id)).toEqual(refused);
    expect([billing.end.mock.calls, await history(id)]).toEqual([[], []]);
  });
});

it("ends one user's sessions, and keeps the record when both accounts are gone", async () => {
  const { id, email, cookie } = await createTestUser();
  const admin = await signInAsAdmin();
  expect(await signOutUser(id)).toEqual({});
  expect((await postToAuth("/update-user", { name: "New" }, { cookie })).status).toBe(401);
  expect((await postToAuth("/sign-in/email", { email, password })).status).toBe(200);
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
