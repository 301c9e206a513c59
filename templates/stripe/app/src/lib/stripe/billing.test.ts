// What is particular to Stripe. src/lib/billing/vendor.test.ts has what holds for every vendor.
import { eq } from "drizzle-orm";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { POST as webhook } from "@/app/api/stripe/webhook/route";
import { user as userTable } from "@/lib/auth/schema";
import { createTestUser } from "@/lib/auth/testing";
import { startCheckout } from "@/lib/billing/actions";
import { updateBillingAddress } from "@/lib/billing/address";
import { cancelSubscriptions } from "@/lib/billing/cancel";
import { closeCustomer, ensureCustomer, findCustomerId } from "@/lib/billing/customers";
import { standingOf } from "@/lib/billing/standing";
import { currentSubscription } from "@/lib/billing/subscriptions";
import { failAt, planOf, setUpVendorTests, type TestUser } from "@/lib/billing/testing";
import { getDb } from "@/lib/db";
import { deliver, mockStripe, post, stripe } from "./testing";

const fake = vi.hoisted(() => ({
  requireUser: vi.fn(),
  sink: vi.fn(),
  redirect: vi.fn(),
  report: vi.fn(),
}));
vi.mock("@/lib/auth/session", () => ({ requireUser: fake.requireUser }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [fake.sink] }));
vi.mock("@/generated/server-error-reporters", () => ({ serverErrorReporters: [fake.report] }));
vi.mock("next/navigation", () => ({ redirect: fake.redirect }));
vi.mock("@/lib/billing/plans", () => import("@/lib/billing/test-plans"));

let user: TestUser;

setUpVendorTests();
beforeEach(async () => {
  user = await createTestUser();
  vi.clearAllMocks();
  fake.requireUser.mockResolvedValue(user);
});

const choose = (plan: string) => startCheckout({ plan });
const subscribe = async () => stripe.subscribe(await ensureCustomer(user), "small");
const plan = () => planOf(user);
const events = () =>
  fake.sink.mock.calls.map(([event]) => `${event.name} ${event.properties.plan}`);
const checkouts = () => stripe.requests.filter((r) => r.route === "POST /v1/checkout/sessions");

describe("the webhook", () => {
  it("refuses a wrong secret, an altered body, an old signature and no signature", async () => {
    const paid = await subscribe();
    for (const signing of [{ secret: "other" }, { payload: "{}" }, { timestamp: 1000 }]) {
      expect(await deliver(paid, undefined, signing)).toBe(400);
    }
    const unsigned = new Request("https://app.invalid", { method: "POST", body: "{}" });
    expect((await webhook(unsigned)).status).toBe(400);
    expect(await plan()).toBe("free");
  });

  it("does not read a body of any length", async () => {
    const huge = new Request("https://app.invalid", { method: "POST", body: " ".repeat(6e6) });
    expect((await webhook(huge)).status).toBe(413);
  });

  it("is not undone by an event that comes late", async () => {
    const paid = await subscribe();
    const early = structuredClone(paid);
    await deliver(paid);
    paid.status = "canceled";
    await deliver(paid, "customer.subscription.deleted");
    await deliver(early, "customer.subscription.created");
    expect(await plan()).toBe("free");
    expect(events()).toEqual(["subscription_started small", "subscription_ended small"]);
  });

  it("accepts other customers and other events without calling Stripe", async () => {
    expect(await deliver({ customer: "cus_unknown" })).toBe(204);
    expect(await deliver({}, "charge.succeeded")).toBe(204);
    expect(stripe.requests).toEqual([]);
  });

  it("accepts a thin event if it is signed", async () => {
    const thin = JSON.stringify({
      object: "v2.core.event",
      type: "v2.core.event_destination.ping",
    });
    expect([await post(thin), await post(thin, { secret: "other" })]).toEqual([204, 400]);
  });

  it("forgets a customer who was deleted in Stripe", async () => {
    const paid = await subscribe();
    await deliver(paid);
    for (const each of stripe.customers) if (each.id === paid.customer) each.deleted = true;
    await deliver({ id: paid.customer }, "customer.deleted");
    expect(await findCustomerId(user.id)).toBeUndefined();
    expect(await plan()).toBe("free");
  });
});

describe("the current plan", () => {
  it("lasts until the period ends after a cancellation", async () => {
    await deliver(Object.assign(await subscribe(), { cancel_at_period_end: true }));
    expect(await plan()).toBe("small");
    expect(standingOf(await currentSubscription(user.id)).badge?.label).toBe("Ending");
  });
});

describe("a bank debit", () => {
  async function debit() {
    const subscription = await subscribe();
    subscription.latest_invoice.status = "open";
    await deliver(subscription);
    return subscription;
  }

  it.each([
    ["void", "active", "invoice.voided"],
    ["uncollectible", "active", "invoice.marked_uncollectible"],
    ["open", "past_due", "invoice.payment_failed"],
  ] as const)(
    "ends the plan if the first invoice is left %s, at %s",
    async (left, status, type) => {
      const subscription = await debit();
      expect(await plan()).toBe("small");
      subscription.status = status;
      await deliver(Object.assign(subscription.latest_invoice, { status: left }), type);
      expect(await plan()).toBe("free");
      expect(events()).toEqual(["subscription_started small", "subscription_ended small"]);
    },
  );

  it("gives the plan back after a bounce only when money has arrived", async () => {
    const subscription = await debit();
    subscription.latest_invoice.status = "void";
    const planChange = stripe.bill(subscription, {
      billing_reason: "subscription_update",
      total: 0,
    });
    await deliver(planChange, "invoice.paid");
    expect(await plan()).toBe("free");
    const renewal = stripe.bill(subscription, { status: "open" });
    await deliver(subscription);
    expect(await plan()).toBe("free");
    await deliver(Object.assign(renewal, { status: "paid" }), "invoice.paid");
    expect(await plan()).toBe("small");
    await deliver(stripe.bill(subscription, { status: "void" }), "invoice.voided");
    expect(await plan()).toBe("small");
  });

  it("is not sold again while the bank is still answering", async () => {
    const subscription = Object.assign(await debit(), { status: "incomplete" });
    const payment = { payment_intent: { status: "processing" } } as const;
    stripe.payments.push({ invoice: subscription.latest_invoice.id, payment });
    await choose("small");
    expect([subscription.status, checkouts()]).toEqual(["incomplete", []]);
    expect(standingOf(await currentSubscription(user.id)).badge?.label).toBe("Pending");
  });
});

describe("cancelling", () => {
  it("keeps the paid period, even with a downgrade scheduled, or ends the plan now", async () => {
    const paid = Object.assign(await subscribe(), { schedule: "sub_sched_1" });
    await cancelSubscriptions(user.id, "at period end");
    expect([paid.cancel_at_period_end, await plan()]).toEqual([true, "small"]);
    await Promise.all([cancelSubscriptions(user.id, "now"), cancelSubscriptions(user.id, "now")]);
    expect([paid.status, await plan()]).toEqual(["canceled", "free"]);
  });
});

describe("the customer's address", () => {
  const atStripe = (id: string) => stripe.customers.find((each) => each.id === id)?.email;
  const change = (values: Partial<typeof userTable.$inferInsert>) =>
    getDb().update(userTable).set(values).where(eq(userTable.id, user.id));

  it("is not sent while it is unverified", async () => {
    await change({ emailVerified: false });
    const customer = await ensureCustomer(user);
    await updateBillingAddress(user.id);
    expect(atStripe(customer)).toBeNull();
  });

  it("follows a change, at the next chance if Stripe refuses at first", async () => {
    const customer = await ensureCustomer(user);
    await change({ email: `new-${user.email}` });
    mockStripe.refuse(429);
    await updateBillingAddress(user.id);
    expect([atStripe(customer), fake.report.mock.calls.length]).toEqual([user.email, 1]);

    stripe.refuse = undefined;
    await deliver({ customer });
    await deliver({ customer });
    expect(atStripe(customer)).toBe(`new-${user.email}`);
    expect(
      stripe.requests.filter((r) => r.route === `POST /v1/customers/${customer}`),
    ).toHaveLength(2);
  });
});

describe("checkout and the portal", () => {
  it("gives a plan's prices one product", () => {
    const [monthly, yearly, other] = stripe.prices.map(({ product }) => product);
    expect([yearly === monthly, other === monthly]).toEqual([true, false]);
  });

  it.each(["unpaid", "incomplete", "paused"])(
    "replaces a subscription that is %s",
    async (status) => {
      const stalled = Object.assign(await subscribe(), { status });
      await choose("small");
      expect(stalled.status).toBe("canceled");
      expect(fake.redirect.mock.calls).toEqual([[stripe.sessions.at(-1)?.url]]);
    },
  );

  it("leaves no Checkout open for a user who pays in another tab at that moment", async () => {
    await choose("small");
    const customer = await ensureCustomer(user);
    const theirs = () => stripe.sessions.filter((each) => each.customer === customer);
    stripe.beforeReply = (route) => {
      const [first] = theirs();
      if (route !== "GET /v1/checkout/sessions" || first?.status !== "open") return;
      first.status = "complete";
      stripe.subscribe(customer, "small");
    };
    await choose("small");
    expect(theirs().map(({ status }) => status)).toEqual(["complete", "expired"]);
    expect(fake.redirect).toHaveBeenLastCalledWith(`https://portal.invalid/${customer}`);
  });

  it("sells the plan's price, and a double click leaves one customer and one open Checkout", async () => {
    await Promise.all([choose("small"), choose("small")]);
    const customer = await findCustomerId(user.id);
    const kept = stripe.customers.filter((each) => each.email === user.email && !each.deleted);
    expect(kept).toMatchObject([{ id: customer }]);
    const params = { customer, mode: "subscription", "line_items[0][price]": stripe.prices[0]?.id };
    expect(checkouts()).toMatchObject([{ params }, { params }]);
    const open = stripe.sessions.filter((s) => s.customer === customer && s.status === "open");
    expect(open).toHaveLength(1);
    expect(fake.redirect).toHaveBeenCalledWith(open[0]?.url);
  });

  it("starts afresh for a customer who was deleted in Stripe", async () => {
    const old = await ensureCustomer(user);
    for (const each of stripe.customers) if (each.id === old) each.deleted = true;
    await choose("small");
    expect(checkouts()).toHaveLength(1);
    expect(checkouts()[0]?.params.customer).not.toBe(old);
  });
});

describe("before an account is deleted", () => {
  it("ends even a subscription that we have not heard of, and can be repeated", async () => {
    const paid = await subscribe();
    failAt("GET /v1/customers");
    await expect(closeCustomer(user.id)).rejects.toThrow("Stripe is down");
    // This time the deletion happens, but its answer is lost.
    failAt("DELETE");
    await expect(closeCustomer(user.id)).rejects.toThrow("Stripe is down");
    await closeCustomer(user.id);
    expect(paid.status).toBe("canceled");
    expect(await findCustomerId(user.id)).toBeUndefined();
  });

  it("stops the deletion while the keys are missing or belong to another account", async () => {
    await deliver(await subscribe());
    stripe.customers.length = 0;
    await expect(closeCustomer(user.id)).rejects.toThrow("another account");
    vi.stubEnv("STRIPE_SECRET_KEY", "");
    await expect(closeCustomer(user.id)).rejects.toThrow("not set up");
  });
});
