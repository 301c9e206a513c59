// What is particular to Polar. src/lib/billing/vendor.test.ts has what holds for every vendor.
import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { POST as webhook } from "@/app/api/polar/webhook/route";
import { user as userTable } from "@/lib/auth/schema";
import { createTestUser } from "@/lib/auth/testing";
import { startCheckout } from "@/lib/billing/actions";
import { updateBillingAddress } from "@/lib/billing/address";
import { cancelSubscriptions } from "@/lib/billing/cancel";
import { closeCustomer, ensureCustomer, findCustomerId } from "@/lib/billing/customers";
import type { CancelTime } from "@/lib/billing/provider";
import { standingOf } from "@/lib/billing/standing";
import { currentSubscription } from "@/lib/billing/subscriptions";
import { failAt, planOf, setUpVendorTests, type TestUser } from "@/lib/billing/testing";
import { getDb } from "@/lib/db";
import { getPolar, missingPolarKeys } from "./client";
import { polarProvider } from "./provider";
import { deliver, ended, polar, productOf, secret } from "./testing";

const fake = vi.hoisted(() => ({
  requireUser: vi.fn(),
  sink: vi.fn(),
  redirect: vi.fn(),
}));
vi.mock("@/lib/auth/session", () => ({ requireUser: fake.requireUser }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [fake.sink] }));
vi.mock("@/generated/server-error-reporters", () => ({ serverErrorReporters: [] }));
vi.mock("next/navigation", () => ({ redirect: fake.redirect }));
vi.mock("@/lib/billing/plans", () => import("@/lib/billing/test-plans"));

let user: TestUser;
let small: ReturnType<typeof productOf>;

setUpVendorTests();
beforeEach(async () => {
  user = await createTestUser();
  small = productOf("small");
  vi.clearAllMocks();
  fake.requireUser.mockResolvedValue(user);
  // Deployed, where a user is told that they were not charged, and not the error.
  vi.stubEnv("APP_URL", "https://app.invalid");
});

const choose = (plan: string) => startCheckout({ plan });
const subscribe = async () => polar.subscribe(await ensureCustomer(user), small);
const plan = () => planOf(user);
const events = () =>
  fake.sink.mock.calls.map(([event]) => `${event.name} ${event.properties.plan}`);
const checkouts = () => polar.requests.filter((r) => r.route === "POST /v1/checkouts/");
const theirs = () => polar.customers.filter((each) => each.email === user.email);

describe("the webhook", () => {
  it("refuses a wrong secret, an altered body, an old signature and no signature", async () => {
    const paid = await subscribe();
    for (const signing of [{ key: "other" }, { body: "{}" }, { time: 1000 }]) {
      expect(await deliver(paid, undefined, signing)).toBe(400);
      expect(await deliver(paid.customer, "customer.deleted", signing)).toBe(400);
    }
    const unsigned = new Request("https://app.invalid", { method: "POST", body: "{}" });
    expect((await webhook(unsigned)).status).toBe(400);
    expect([await plan(), await findCustomerId(user.id)]).toEqual(["free", paid.customer_id]);
  });

  it("accepts Polar's older signature too, whose key is the whole secret", async () => {
    expect(await deliver(await subscribe(), undefined, { key: secret })).toBe(204);
    expect(await plan()).toBe("small");
  });

  it("does not read a body of any length", async () => {
    const huge = new Request("https://app.invalid", { method: "POST", body: " ".repeat(6e6) });
    expect((await webhook(huge)).status).toBe(413);
  });

  it("is not undone by an event that comes late", async () => {
    const paid = await subscribe();
    const early = structuredClone(paid);
    await deliver(paid);
    await deliver(Object.assign(paid, ended()), "subscription.revoked");
    await deliver(early, "subscription.active");
    expect(await plan()).toBe("free");
    expect(events()).toEqual(["subscription_started small", "subscription_ended small"]);
  });

  it("keeps the plan when the token is another organization's", async () => {
    const paid = await subscribe();
    await deliver(paid);
    polar.customers.length = 0;
    await expect(deliver(paid)).rejects.toThrow("another account");
    await choose("small");
    expect([await plan(), checkouts()]).toEqual(["small", []]);
  });

  it("keeps a cancelled plan until the period ends", async () => {
    const paid = Object.assign(await subscribe(), { cancel_at_period_end: true });
    await deliver(paid, "subscription.canceled");
    expect(await plan()).toBe("small");
    expect(standingOf(await currentSubscription(user.id)).badge?.label).toBe("Ending");
  });

  it("reads past the first page", async () => {
    const customer = await ensureCustomer(user);
    for (let n = 0; n < 100; n++) Object.assign(polar.subscribe(customer, small), ended());
    await deliver(await subscribe());
    expect(await plan()).toBe("small");
  });

  it("accepts other customers, other events and new ones without calling Polar", async () => {
    expect(await deliver({ customer_id: randomUUID(), customer: {} })).toBe(204);
    expect(await deliver({}, "order.paid")).toBe(204);
    expect(await deliver({}, "not.invented_yet")).toBe(204);
    expect(polar.requests).toEqual([]);
  });

  it.each(["customer.deleted", "subscription.revoked"])(
    "forgets a deleted customer at %s, for good",
    async (type) => {
      const paid = await subscribe();
      const early = structuredClone(paid);
      await deliver(paid);
      paid.customer.deleted_at = new Date().toISOString();
      await deliver(type === "customer.deleted" ? paid.customer : paid, type);
      expect(await deliver(early)).toBe(204);
      expect(await findCustomerId(user.id)).toBeUndefined();
      expect(events()).toEqual(["subscription_started small", "subscription_ended small"]);
    },
  );
});

describe("checkout and the portal", () => {
  it("sells the plan's product in its currency, and a double click makes one customer", async () => {
    await Promise.all([choose("small"), choose("small")]);
    const customer = await findCustomerId(user.id);
    expect(theirs()).toMatchObject([{ id: customer, external_id: user.id }]);
    const params = { customer_id: customer, products: [small.id], currency: "usd" };
    expect(checkouts()).toMatchObject([{ params }, { params }]);
    expect(fake.redirect).toHaveBeenCalledWith(`https://checkout.invalid/${customer}`);
  });

  it("finds the customer again after a lost answer", async () => {
    failAt("POST /v1/customers");
    expect((await choose("small")).error).toContain("not charged");
    await choose("small");
    expect([theirs().length, checkouts().length]).toEqual([1, 1]);
  });

  it("never adopts a customer who only has the same address", async () => {
    polar.customers.push({
      id: randomUUID(),
      type: "individual",
      email: user.email,
      deleted_at: null,
    });
    expect((await choose("small")).error).toContain("not charged");
    expect(await findCustomerId(user.id)).toBeUndefined();
  });

  it.each(["unpaid", "incomplete", "paused"])(
    "sells again to a subscriber who is %s",
    async (status) => {
      const stalled = Object.assign(await subscribe(), { status });
      await choose("small");
      expect(fake.redirect.mock.calls).toEqual([
        [`https://checkout.invalid/${stalled.customer_id}`],
      ]);
      // Only a paused one can be revoked, and only a paused one could charge again.
      expect(stalled.status).toBe(status === "paused" ? "canceled" : status);
    },
  );

  it("gives Polar the user's new address, which frees the old one", async () => {
    const customer = await ensureCustomer(user);
    user.email = `new-${user.email}`;
    await getDb()
      .update(userTable)
      .set({ ...user, emailVerified: false })
      .where(eq(userTable.id, user.id));
    await updateBillingAddress(user.id);
    expect(theirs()).toMatchObject([{ id: customer }]);
  });

  it("sells again after a subscription has ended unpaid", async () => {
    Object.assign(await subscribe(), ended(), { status: "unpaid" });
    await choose("small");
    expect(checkouts()).toHaveLength(1);
  });

  it("starts afresh for a customer who was deleted, but not at any other 404", async () => {
    const old = await ensureCustomer(user);
    polar.refuse = (route) => (route.endsWith(old) ? [404, { detail: "Not Found" }] : undefined);
    await choose("small");
    expect(await findCustomerId(user.id)).toBe(old);

    polar.refuse = undefined;
    for (const each of theirs()) each.deleted_at = new Date().toISOString();
    await choose("small");
    expect(checkouts()).toHaveLength(1);
    expect(checkouts()[0]?.params.customer_id).not.toBe(old);
  });

  it.each<[string, () => unknown]>([
    ["another amount", () => Object.assign(small.prices[0] ?? {}, { price_amount: 5000 })],
    ["another currency", () => Object.assign(small.prices[0] ?? {}, { price_currency: "eur" })],
    ["a second price", () => small.prices.push(...small.prices)],
    ["another interval", () => Object.assign(small, { recurring_interval_count: 3 })],
    ["a twin", () => polar.sell("small", 500)],
    ["been archived", () => Object.assign(small, { is_archived: true })],
  ])("refuses a product that has %s", async (_, change) => {
    change();
    expect((await choose("small")).error).toContain("not charged");
    expect(checkouts()).toEqual([]);
  });
});

describe("cancelling", () => {
  it("keeps the paid period, or ends the plan now, and can be repeated", async () => {
    const paid = await subscribe();
    const twice = (when: CancelTime) =>
      Promise.all([cancelSubscriptions(user.id, when), cancelSubscriptions(user.id, when)]);
    await twice("at period end");
    expect([paid.cancel_at_period_end, await plan()]).toEqual([true, "small"]);
    await twice("now");
    expect([paid.status, await plan()]).toEqual(["canceled", "free"]);
  });
});

describe("a price per seat", () => {
  it("has a number of seats that the buyer cannot change, and no trial of Polar's own", async () => {
    await choose("large");
    const params = { seats: 1, min_seats: 1, max_seats: 1, allow_trial: false };
    expect(checkouts()).toMatchObject([{ params }]);
  });

  it("makes a user's customer a team, whose owner follows a change of address", async () => {
    const { customer_id } = polar.subscribe(await ensureCustomer(user), productOf("large"), 1);
    const email = `new-${user.email}`;
    await polarProvider.updateEmail(customer_id, { email, emailVerified: true });
    expect(polar.membersOf(customer_id)).toMatchObject([{ email, role: "owner" }]);
  });

  it("changes on the next invoice if the card cannot be charged now", async () => {
    const paid = polar.subscribe(await ensureCustomer(user), productOf("large"), 1);
    polar.refuse = () =>
      polar.requests.at(-1)?.params.proration_behavior === "invoice"
        ? [402, { error: "PaymentFailed" }]
        : undefined;
    expect([await polarProvider.setQuantity(paid.id, 2, "now"), paid.seats]).toEqual([true, 2]);
  });

  it("is left as it is once the subscription is set to end", async () => {
    const paid = polar.subscribe(await ensureCustomer(user), productOf("large"), 1);
    paid.cancel_at_period_end = true;
    expect([await polarProvider.setQuantity(paid.id, 2), paid.seats]).toEqual([false, 1]);
  });
});

describe("the settings", () => {
  it("count an unknown environment as a missing key", () => {
    vi.stubEnv("POLAR_ENVIRONMENT", "prod");
    expect(missingPolarKeys()).toEqual(["POLAR_ENVIRONMENT"]);
  });

  it.each([
    ["", "https://sandbox-api.polar.sh/"],
    ["production", "https://api.polar.sh/"],
  ])("lead from the environment '%s' to %s", async (environment, origin) => {
    const fetch = vi.spyOn(globalThis, "fetch").mockResolvedValue(Response.json({}));
    vi.stubEnv("POLAR_MOCK_PORT", "");
    vi.stubEnv("POLAR_ENVIRONMENT", environment);
    await getPolar().customers.get("any");
    expect(fetch.mock.calls[0]?.[0]).toBe(`${origin}v1/customers/any`);
    expect(new Headers(fetch.mock.calls[0]?.[1]?.headers).get("polar-version")).toBe("2027-01");
  });
});

describe("before an account is deleted", () => {
  it("ends even a subscription that we have not heard of, and can be repeated", async () => {
    Object.assign(await subscribe(), { status: "incomplete_expired" });
    const paid = await subscribe();
    // The deletion happens, but its answer is lost.
    failAt("DELETE /v1/customers");
    await expect(closeCustomer(user.id)).rejects.toThrow("Polar is down");
    await closeCustomer(user.id);
    expect([paid.status, await findCustomerId(user.id)]).toEqual(["canceled", undefined]);
  });

  it("stops while a subscription cannot be ended", async () => {
    const paid = await subscribe();
    await deliver(paid);
    polar.refuse = (route) =>
      route.endsWith(paid.id) ? [403, { error: "insufficient_scope" }] : undefined;
    await expect(closeCustomer(user.id)).rejects.toThrow("insufficient_scope");
    polar.customers.length = 0;
    await expect(closeCustomer(user.id)).rejects.toThrow("another account");
    vi.stubEnv("POLAR_ACCESS_TOKEN", "");
    await expect(closeCustomer(user.id)).rejects.toThrow("not set up");
    expect(await plan()).toBe("small");
  });
});
