import { randomUUID } from "node:crypto";
import { ClientRequest } from "node:http";
import { eq } from "drizzle-orm";
import Stripe from "stripe";
import { afterAll, afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { GET as comeBack } from "@/app/(app)/billing/return/route";
import { POST as webhook } from "@/app/api/stripe/webhook/route";
import { user as userTable } from "@/lib/auth/schema";
import { openPortal, startCheckout } from "@/lib/billing/actions";
import { updateBillingAddress } from "@/lib/billing/address";
import { cancelSubscriptions } from "@/lib/billing/cancel";
import { closeCustomer, ensureCustomer, findCustomerId } from "@/lib/billing/customers";
import { standingOf } from "@/lib/billing/standing";
import { currentPlan, currentSubscription } from "@/lib/billing/subscriptions";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { MockStripe } from "./mock-api";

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
// Its own plans, so that editing the real ones does not break these tests.
vi.mock("@/lib/billing/plans", () => {
  const price = { amount: 500, currency: "usd", interval: "month" };
  return {
    freePlan: { id: "free" },
    paidPlans: [
      { id: "small", price: { ...price, lookupKey: "small_2", formerLookupKeys: ["small_1"] } },
      { id: "large", price: { ...price, lookupKey: "large", amount: 900 } },
    ],
  };
});

const secret = randomUUID();
const stripe = new MockStripe();
const port = await stripe.start();
const recurring = { interval: "month", interval_count: 1 } as const;
stripe.prices.push(
  { id: "price_small", lookup_key: "small_2", unit_amount: 500, currency: "usd", recurring },
  { id: "price_large", lookup_key: "large", unit_amount: 9000, currency: "usd", recurring },
);
let user: { id: string; email: string };

setUpTestDatabase();
afterAll(() => stripe.stop());
afterEach(() => vi.restoreAllMocks());

beforeEach(async () => {
  vi.resetAllMocks();
  vi.spyOn(console, "error").mockImplementation(() => {});
  vi.stubEnv("APP_URL", "https://app.invalid");
  vi.stubEnv("STRIPE_SECRET_KEY", "not-a-real-key");
  vi.stubEnv("STRIPE_WEBHOOK_SECRET", secret);
  vi.stubEnv("STRIPE_MOCK_PORT", port);
  stripe.beforeReply = stripe.refuse = undefined;
  stripe.requests.length = 0;
  user = { id: randomUUID(), email: `${randomUUID()}@example.com` };
  await getDb()
    .insert(userTable)
    .values({ ...user, name: "Test", emailVerified: true });
  fake.requireUser.mockResolvedValue(user);
});

type Signing = { secret?: string; payload?: string; timestamp?: number };

async function deliver(
  object: object,
  type: Stripe.Event.Type = "customer.subscription.updated",
  signing: Signing = {},
) {
  return post(JSON.stringify({ id: "evt_1", object: "event", type, data: { object } }), signing);
}

async function post(payload: string, signing: Signing = {}) {
  const signature = await Stripe.webhooks.generateTestHeaderStringAsync({
    payload,
    secret,
    ...signing,
  });
  const headers = { "stripe-signature": signature };
  return (
    await webhook(new Request("https://app.invalid", { method: "POST", headers, body: payload }))
  ).status;
}

function choose(plan: string) {
  const form = new FormData();
  form.set("plan", plan);
  return startCheckout(form);
}

function failAt(failing: string) {
  stripe.beforeReply = (route) => {
    if (route.startsWith(failing)) throw new Error("down");
  };
}

/** Stripe never answers, and each request's time limit, if it has one, is cut short. */
function hang() {
  stripe.beforeReply = () => new Promise(() => {});
  const { setTimeout } = ClientRequest.prototype;
  vi.spyOn(ClientRequest.prototype, "setTimeout").mockImplementation(function (
    this: ClientRequest,
    limit,
    onTimeout,
  ) {
    return setTimeout.call(this, limit <= 10_000 ? 20 : limit, onTimeout);
  });
}

function refuse(status: number, type: string) {
  stripe.refuse = () => [status, { type, message: "Refused" }];
}

const subscribe = async (key = "small_2") => stripe.subscribe(await ensureCustomer(user), key);
const plan = async () => (await currentPlan(user.id)).id;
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

  it("counts an event once, however often it comes", async () => {
    const paid = await subscribe();
    expect(await Promise.all([deliver(paid), deliver(paid), deliver(paid)])).toEqual([
      204, 204, 204,
    ]);
    await deliver(paid);
    expect(await plan()).toBe("small");
    expect(events()).toEqual(["subscription_started small"]);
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

  it("is not undone by a slow answer to a concurrent event", async () => {
    const paid = await subscribe();
    let second: Promise<number> | undefined;
    stripe.beforeReply = async (route) => {
      if (route !== "GET /v1/subscriptions" || second) return;
      paid.status = "canceled";
      second = deliver(paid);
      await second;
    };
    await deliver(paid);
    expect(await second).toBe(204);
    expect(await plan()).toBe("free");
  });

  it("keeps the old rows when it fails halfway, and a retry then works", async () => {
    const paid = await subscribe();
    await deliver(paid);
    for (const item of paid.items.data) item.price.lookup_key = "large";
    failAt("GET /v1/subscriptions");
    await expect(deliver(paid)).rejects.toThrow("Stripe is down");
    expect(await plan()).toBe("small");

    stripe.beforeReply = undefined;
    expect(await deliver(paid)).toBe(204);
    expect(await plan()).toBe("large");
    expect(events()).toEqual(["subscription_started small", "subscription_changed large"]);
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
    refuse(429, "rate_limit_error");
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
      stripe.subscribe(customer, "small_2");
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
    const params = { customer, mode: "subscription", "line_items[0][price]": "price_small" };
    expect(checkouts()).toMatchObject([{ params }, { params }]);
    const open = stripe.sessions.filter((s) => s.customer === customer && s.status === "open");
    expect(open).toHaveLength(1);
    expect(fake.redirect).toHaveBeenCalledWith(open[0]?.url);
  });

  it("sends a subscriber to the portal, even before the webhook has come", async () => {
    const { customer } = await subscribe();
    await choose("small");
    await openPortal();
    expect(checkouts()).toEqual([]);
    const portal = `https://portal.invalid/${customer}`;
    expect(fake.redirect.mock.calls).toEqual([[portal], [portal]]);
  });

  it("starts afresh for a customer who was deleted in Stripe", async () => {
    const old = await ensureCustomer(user);
    for (const each of stripe.customers) if (each.id === old) each.deleted = true;
    await choose("small");
    expect(checkouts()).toHaveLength(1);
    expect(checkouts()[0]?.params.customer).not.toBe(old);
  });

  it("refuses an unknown plan, and a price that differs from the one shown", async () => {
    expect((await choose("price_small")).error).toContain("no longer offered");
    expect((await choose("large")).error).toContain("not charged");
    expect(checkouts()).toEqual([]);
  });

  it("grants a plan on return only if Stripe confirms it", async () => {
    const request = new Request("https://app.invalid/billing/return?from=checkout");
    await ensureCustomer(user);
    await comeBack(request);
    expect(await plan()).toBe("free");
    await subscribe();
    await comeBack(request);
    expect(await plan()).toBe("small");
  });

  it.each(["STRIPE_SECRET_KEY", "STRIPE_WEBHOOK_SECRET"])(
    "sends nothing without %s",
    async (key) => {
      vi.stubEnv(key, "");
      expect((await choose("small")).error).toContain("not available");
      expect(await deliver({ customer: "cus_1" })).toBe(503);
      await closeCustomer(user.id);
      expect(stripe.requests).toEqual([]);
    },
  );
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

describe("when Stripe is in trouble", () => {
  it.each<[string, () => void]>([
    ["refuses the key", () => refuse(401, "invalid_request_error")],
    ["limits the rate", () => refuse(429, "rate_limit_error")],
    ["fails", () => failAt("")],
    ["hangs", hang],
  ])("and %s, nothing is claimed or lost, and the owner is told", async (_, trouble) => {
    const paid = await subscribe();
    await deliver(paid);
    trouble();
    const [checkout, portal] = await Promise.all([
      choose("small"),
      openPortal(),
      comeBack(new Request("https://app.invalid/billing/return")),
      expect(deliver(paid)).rejects.toThrow(),
      expect(cancelSubscriptions(user.id, "now")).rejects.toThrow(),
      expect(closeCustomer(user.id)).rejects.toThrow(),
    ]);
    expect(checkout.error).toContain("not charged");
    expect(portal.error).toContain("not available");
    expect(fake.redirect.mock.calls).toEqual([["/billing"]]);
    expect(fake.report).toHaveBeenCalledTimes(3);
    expect(await plan()).toBe("small");
  });

  it("holds no database connection while twelve webhooks, a checkout and the rest wait", async () => {
    const paid = await subscribe();
    await deliver(paid);
    const newcomer = { id: randomUUID(), email: `${randomUUID()}@example.com`, name: "New" };
    await getDb().insert(userTable).values(newcomer);
    const waiting: (() => void)[] = [];
    stripe.beforeReply = (route) =>
      route.includes("/prices") ? undefined : new Promise((answer) => waiting.push(answer));

    const webhooks = Array.from({ length: 12 }, () => deliver(paid));
    const others = [
      choose("small"),
      ensureCustomer(newcomer),
      cancelSubscriptions(user.id, "at period end"),
    ];
    await vi.waitUntil(() => waiting.length === 15, { timeout: 20_000 });
    const pool = getDb().$client;
    expect(pool.totalCount - pool.idleCount).toBe(0);
    expect(await plan()).toBe("small");

    stripe.beforeReply = undefined;
    for (const answer of waiting) answer();
    expect(new Set(await Promise.all(webhooks))).toEqual(new Set([204]));
    await Promise.all(others);
    expect(events()).toEqual(["subscription_started small"]);
  });
});
