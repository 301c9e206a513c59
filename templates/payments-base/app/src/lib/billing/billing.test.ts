// What holds for every provider. Each one's own folder tests its calls and its webhook.
import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { renderToStaticMarkup } from "react-dom/server";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { CheckoutNotice } from "@/components/billing/checkout-notice";
import { user as userTable } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { openPortal, startCheckout } from "./actions";
import { renewalOf } from "./cancel";
import { closeCustomer, findCustomerId } from "./customers";
import { billingForAdmins } from "./for-admins";
import { stillBilledReason } from "./former-provider";
import { type BillingTables, billingTables, type Subscription } from "./schema";
import { standingOf } from "./standing";
import { currentPlan, currentSubscription } from "./subscriptions";

const fake = vi.hoisted(() => ({ requireUser: vi.fn(), findPrice: vi.fn() }));
vi.mock("@/lib/auth/session", () => ({ requireUser: fake.requireUser }));
vi.mock("@/generated/payment-provider", async () => {
  const { billingTables } = await import("./schema");
  return { provider: { tables: billingTables.polar, findPrice: fake.findPrice } };
});
// Its own plans, so that editing the real ones does not break these tests.
vi.mock("./plans", () => ({
  freePlan: { id: "free", name: "Free" },
  paidPlans: [
    { id: "small", name: "Small", price: { lookupKey: "small_2", formerLookupKeys: ["small_1"] } },
    { id: "large", name: "Large", price: { lookupKey: "large" } },
  ],
}));

const { polar: installed, stripe: former } = billingTables;
const inDays = (days: number) => new Date(Date.now() + days * 86_400_000);
let userId: string;

setUpTestDatabase();
afterEach(() => vi.restoreAllMocks());

beforeEach(async () => {
  vi.resetAllMocks();
  vi.spyOn(console, "error").mockImplementation(() => {});
  vi.stubEnv("APP_URL", "https://app.invalid");
  userId = randomUUID();
  const user = { id: userId, email: `${userId}@example.com`, name: "Test" };
  await getDb().insert(userTable).values(user);
  fake.requireUser.mockResolvedValue(user);
  fake.findPrice.mockRejectedValue(new Error("This is as far as these tests go."));
});

async function store({ customer, subscription }: BillingTables, row: Partial<Subscription> = {}) {
  const id = randomUUID();
  const usual = { status: "active", lookupKey: "small_2", currentPeriodEnd: inDays(10) };
  await getDb().insert(customer).values({ id, userId });
  await getDb()
    .insert(subscription)
    .values({ id, customerId: id, createdAt: new Date(), ...usual, ...row });
  return id;
}

function choose(plan: string) {
  const form = new FormData();
  form.set("plan", plan);
  return startCheckout(form);
}

const plan = async () => (await currentPlan(userId)).id;
const badge = async () => standingOf(await currentSubscription(userId)).badge?.label;

describe("the current plan", () => {
  it.each([
    ["trialing", "small_2", "small", "Trial"],
    ["active", "small_1", "small", "Active"],
    ["past_due", "small_2", "small", "Payment failed"],
    ["unpaid", "small_2", "free", "Payment failed"],
    ["incomplete", "small_2", "free", "Not paid"],
    ["processing", "small_2", "free", "Pending"],
    ["paused", "small_2", "free", "Paused"],
    ["canceled", "small_2", "free", undefined],
    ["active", "unknown", "free", "Needs attention"],
  ])("for %s on %s is %s", async (status, lookupKey, expected, label) => {
    await store(installed, { status, lookupKey });
    expect([await plan(), await badge()]).toEqual([expected, label]);
    expect(standingOf(await currentSubscription(userId)).name).toBe(
      (await currentPlan(userId)).name,
    );
  });

  it("ends on the day that was set, even if no webhook says so", async () => {
    await store(installed, { cancelAt: inDays(-1) });
    expect(await plan()).toBe("free");
  });
});

describe("the notice after checkout", () => {
  const notice = async () => renderToStaticMarkup(await CheckoutNotice({ userId }));

  it.each<[Partial<Subscription>, RegExp]>([
    [{ status: "active" }, /You are now on Small/],
    [{ status: "active", cancelAt: inDays(10) }, /^$/],
    [{ status: "canceled" }, /^$/],
    [{ status: "unpaid" }, /^$/],
  ])("for %j is %s", async (row, expected) => {
    await store(installed, row);
    expect(await notice()).toMatch(expected);
  });

  it("asks a former subscriber to wait only if they have checked out again", async () => {
    const id = await store(installed, { status: "canceled" });
    const { customer } = installed;
    await getDb().update(customer).set({ checkoutPending: true }).where(eq(customer.id, id));
    expect(await notice()).toContain("not confirmed yet");
  });
});

describe("the actions", () => {
  it("refuse a visitor, an unknown plan and a portal with no customer", async () => {
    expect((await choose("small_2")).error).toContain("no longer offered");
    expect((await openPortal()).error).toContain("no billing");
    fake.requireUser.mockRejectedValue(new Error("sign in"));
    await expect(choose("small")).rejects.toThrow("sign in");
    await expect(openPortal()).rejects.toThrow("sign in");
    expect(fake.findPrice).not.toHaveBeenCalled();
  });
});

describe("a subscription at a former provider", () => {
  it("grants the period that was paid for, and is not sold again", async () => {
    await store(former);
    expect([await plan(), await badge()]).toEqual(["small", "Ending"]);
    expect(await findCustomerId(userId)).toBeUndefined();
    expect((await choose("large")).error).toContain("former payment provider");
    expect((await openPortal()).error).toContain("former payment provider");
    expect(fake.findPrice).not.toHaveBeenCalled();
  });

  it("grants nothing after that period, and holds the account until it is set to end", async () => {
    const id = await store(former, { currentPeriodEnd: inDays(-1) });
    expect(await plan()).toBe("free");
    expect((await choose("small")).error).toContain(`Contact us to cancel it, quoting ${id}`);
    expect(await stillBilledReason(userId)).toContain(`Contact us to cancel it, quoting ${id}`);
    const message = expect.stringMatching(`${id}.*docs/onboard.md`);
    expect(console.error).toHaveBeenCalledWith(expect.objectContaining({ message }));
    expect(await renewalOf(userId)).toEqual({
      summary: expect.stringContaining(id),
      canCancel: false,
    });
    expect(await billingForAdmins.describe(userId)).toMatchObject({
      subscriptions: [expect.stringContaining("a former provider")],
      canEnd: false,
    });
    await expect(closeCustomer(userId)).rejects.toThrow("may still renew");

    const { subscription } = former;
    await getDb()
      .update(subscription)
      .set({ cancelAt: inDays(-1) })
      .where(eq(subscription.id, id));
    expect(await stillBilledReason(userId)).toBeUndefined();
  });

  it("says when it ends, and lets the account go, once it is set to end", async () => {
    await store(former, { cancelAt: inDays(10) });
    expect((await choose("small")).error).toContain("ends on");
    await expect(closeCustomer(userId)).resolves.toBeUndefined();
    expect(console.error).not.toHaveBeenCalled();
  });

  it("makes way for a new one when it has ended", async () => {
    await store(former, { cancelAt: inDays(-1) });
    expect(await plan()).toBe("free");
    await choose("small");
    expect(fake.findPrice).toHaveBeenCalledOnce();
  });

  it("yields to one at the installed provider", async () => {
    await store(former);
    await store(installed, { lookupKey: "large" });
    expect(await plan()).toBe("large");
  });
});
