// Billing together with real accounts: a suspension, and the deletion of an account.
import { eq } from "drizzle-orm";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { verification } from "@/lib/auth/schema";
import { getUser } from "@/lib/auth/session";
import { createTestUser, postToAuth, setUpTestAuth, testPassword } from "@/lib/auth/testing";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { cancelWhileLockedOut, openPortal } from "./actions";
import { renewalOf } from "./cancel";
import { billingForAdmins } from "./for-admins";
import { type Subscription, stripeCustomer } from "./schema";
import { syncCustomer } from "./sync";

const fake = vi.hoisted(() => ({
  cookie: "",
  lockedOut: new Set<string>(),
  calls: { fetchSubscriptions: vi.fn(), cancelSubscription: vi.fn(), deleteCustomer: vi.fn() },
}));
vi.mock("next/headers", () => ({
  headers: async () => new Headers({ cookie: fake.cookie }),
  cookies: async () => ({
    get: (name: string) => ({ value: new RegExp(`${name}=(\\w+)`).exec(fake.cookie)?.[1] }),
  }),
}));
vi.mock("next/cache", () => ({ refresh() {} }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [] }));
vi.mock("@/generated/lockouts", () => ({
  lockouts: [async (id: string) => fake.lockedOut.has(id)],
}));
vi.mock("@/generated/payment-provider", async () => {
  const { billingTables } = await import("./schema");
  return {
    provider: {
      name: "Vendor",
      missingKeys: () => [],
      tables: billingTables.stripe,
      ...fake.calls,
    },
  };
});
vi.mock("./plans", () => ({
  freePlan: { id: "free", name: "Free" },
  paidPlans: [{ id: "paid", name: "Paid", price: { lookupKey: "paid" } }],
}));

const { cancelSubscription, deleteCustomer, fetchSubscriptions } = fake.calls;
const expired = { error: expect.stringContaining("nothing was cancelled") };
let user: Awaited<ReturnType<typeof createTestUser>>;
let atProvider: Subscription;

setUpTestDatabase();
setUpTestAuth();
afterEach(() => vi.restoreAllMocks());

beforeEach(async () => {
  vi.resetAllMocks();
  vi.spyOn(console, "error").mockImplementation(() => {});
  // Better Auth logs each wrong password.
  vi.spyOn(console, "warn").mockImplementation(() => {});
  user = await createTestUser();
  const { id } = user;
  const currentPeriodEnd = new Date(Date.now() + 86_400_000);
  atProvider = {
    id,
    customerId: id,
    status: "active",
    lookupKey: "paid",
    currentPeriodEnd,
    cancelAt: null,
    createdAt: new Date(),
    quantity: 1,
    perSeat: false,
    trialFor: null,
  };
  fetchSubscriptions.mockImplementation(async () => [{ ...atProvider }]);
  cancelSubscription.mockImplementation(async (_, when) => {
    if (when === "now") atProvider.status = "canceled";
    else atProvider.cancelAt = currentPeriodEnd;
  });
  await getDb().insert(stripeCustomer).values({ id, userId: id });
  await syncCustomer(id);
});

describe("a suspended subscriber", () => {
  async function tryToSignIn(password = testPassword) {
    fake.lockedOut.add(user.id);
    const answer = await postToAuth("/sign-in/email", { email: user.email, password });
    fake.cookie = answer.cookie;
    return answer.code;
  }

  it("can cancel after a refused sign-in, and gets nothing else", async () => {
    expect(await tryToSignIn()).toBe("LOCKED_OUT");
    expect(await getUser()).toBeNull();
    await expect(openPortal()).rejects.toMatchObject({
      digest: expect.stringContaining("sign-in"),
    });
    expect((await postToAuth("/update-user", { name: "In" }, { cookie: fake.cookie })).status).toBe(
      401,
    );

    expect(await cancelWhileLockedOut(user.id)).toEqual({});
    expect(await cancelWhileLockedOut(user.id)).toEqual({});
    expect(cancelSubscription.mock.calls).toEqual([[user.id, "at period end"]]);
    expect((await renewalOf(user.id)).summary).toContain("is cancelled");
  });

  it("stops the retries of a failed payment too", async () => {
    atProvider.status = "past_due";
    await tryToSignIn();
    await cancelWhileLockedOut(user.id);
    expect(atProvider.status).toBe("canceled");
  });

  it("cannot with a wrong password, from another user's page, too late or once restored", async () => {
    await tryToSignIn("not the password");
    expect(await cancelWhileLockedOut(user.id)).toEqual(expired);
    await tryToSignIn();
    expect(await cancelWhileLockedOut("somebody else")).toEqual(expired);
    await getDb()
      .update(verification)
      .set({ expiresAt: new Date(0) })
      .where(eq(verification.value, user.id));
    expect(await cancelWhileLockedOut(user.id)).toEqual(expired);
    await tryToSignIn();
    fake.lockedOut.clear();
    expect(await cancelWhileLockedOut(user.id)).toEqual(expired);
    expect(cancelSubscription).not.toHaveBeenCalled();
  });

  it("is not told that it worked unless the provider confirms it", async () => {
    await tryToSignIn();
    cancelSubscription.mockRejectedValueOnce(new Error("down")).mockResolvedValueOnce(undefined);
    expect((await cancelWhileLockedOut(user.id)).error).toContain("could not confirm");
    expect((await cancelWhileLockedOut(user.id)).error).toContain("could not confirm");
    expect((await renewalOf(user.id)).canCancel).toBe(true);
  });
});

it("shows an admin the plan, and ends it for them at once", async () => {
  expect(await billingForAdmins.describe(user.id)).toEqual({
    plan: "Paid",
    subscriptions: [expect.stringContaining("Paid, active, renews on")],
    canEnd: true,
  });
  await billingForAdmins.end(user.id);
  expect(await billingForAdmins.describe(user.id)).toEqual({
    plan: "Free",
    subscriptions: [],
    canEnd: false,
  });
});

it("holds no database connection while the provider deletes a customer", async () => {
  const pool = getDb().$client;
  deleteCustomer.mockImplementation(async () => pool.totalCount - pool.idleCount);
  const answer = await postToAuth(
    "/delete-user",
    { password: testPassword },
    { cookie: user.cookie },
  );
  expect(answer.status).toBe(200);
  expect(deleteCustomer.mock.settledResults).toEqual([{ type: "fulfilled", value: 0 }]);
});
