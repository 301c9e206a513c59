import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { afterAll, afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { GET as comeBack } from "@/app/(app)/billing/return/route";
import { POST as webhook } from "@/app/api/polar/webhook/route";
import { user as userTable } from "@/lib/auth/schema";
import { openPortal, startCheckout } from "@/lib/billing/actions";
import { updateBillingAddress } from "@/lib/billing/address";
import { cancelSubscriptions } from "@/lib/billing/cancel";
import { closeCustomer, ensureCustomer, findCustomerId } from "@/lib/billing/customers";
import type { CancelTime } from "@/lib/billing/provider";
import { standingOf } from "@/lib/billing/standing";
import { currentPlan, currentSubscription } from "@/lib/billing/subscriptions";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { getPolar } from "./client";
import { MockPolar } from "./mock-api";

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
      { id: "small", price: { ...price, lookupKey: "small" } },
      { id: "large", price: { ...price, lookupKey: "large", amount: 900 } },
    ],
  };
});

const key = randomBytes(32);
const secret = `whsec_${key.toString("base64")}`;
const polar = new MockPolar();
const port = await polar.start();
let user: { id: string; email: string };
let small: ReturnType<MockPolar["sell"]>;

setUpTestDatabase();
afterAll(() => polar.stop());
afterEach(() => vi.restoreAllMocks());

beforeEach(async () => {
  vi.resetAllMocks();
  vi.spyOn(console, "error").mockImplementation(() => {});
  vi.stubEnv("APP_URL", "https://app.invalid");
  vi.stubEnv("POLAR_ACCESS_TOKEN", "not-a-real-token");
  vi.stubEnv("POLAR_WEBHOOK_SECRET", secret);
  vi.stubEnv("POLAR_ENVIRONMENT", "");
  vi.stubEnv("POLAR_MOCK_PORT", port);
  polar.beforeReply = polar.refuse = undefined;
  polar.requests.length = polar.products.length = 0;
  small = polar.sell("small", 500);
  user = { id: randomUUID(), email: `${randomUUID()}@example.com` };
  await getDb()
    .insert(userTable)
    .values({ ...user, name: "Test", emailVerified: true });
  fake.requireUser.mockResolvedValue(user);
});

async function deliver(
  data: object,
  type = "subscription.updated",
  signing: { key?: Buffer | string; body?: string; time?: number } = {},
) {
  const body = JSON.stringify({ type, data });
  const signed = { key, body, time: Math.floor(Date.now() / 1000), ...signing };
  const hmac = createHmac("sha256", signed.key).update(`msg_1.${signed.time}.${signed.body}`);
  const headers = {
    "webhook-id": "msg_1",
    "webhook-timestamp": String(signed.time),
    "webhook-signature": `v1,${hmac.digest("base64")}`,
  };
  return (await webhook(new Request("https://app.invalid", { method: "POST", headers, body })))
    .status;
}

function choose(plan: string) {
  const form = new FormData();
  form.set("plan", plan);
  return startCheckout(form);
}

function failAt(failing: string) {
  polar.beforeReply = (route) => {
    if (route.startsWith(failing)) throw new Error("down");
  };
}

/** Polar never answers, and each request's time limit, if it has one, is cut short. */
function hang() {
  polar.beforeReply = () => new Promise(() => {});
  const { timeout } = AbortSignal;
  vi.spyOn(AbortSignal, "timeout").mockImplementation((limit) =>
    timeout(limit <= 5000 ? 20 : limit),
  );
}

function refuse(status: number, error: string) {
  polar.refuse = () => [status, { error }];
}

const subscribe = async () => polar.subscribe(await ensureCustomer(user), small);
const ended = () => ({ status: "canceled", ended_at: new Date().toISOString() });
const plan = async () => (await currentPlan(user.id)).id;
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

  it("counts an event once, however often it comes", async () => {
    const paid = await subscribe();
    const statuses = await Promise.all([deliver(paid), deliver(paid), deliver(paid)]);
    expect([...statuses, await deliver(paid)]).toEqual([204, 204, 204, 204]);
    expect(events()).toEqual(["subscription_started small"]);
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

  it("is not undone by a slow answer to a concurrent event", async () => {
    const paid = await subscribe();
    let second: Promise<number> | undefined;
    polar.beforeReply = async (route) => {
      if (route !== "GET /v1/subscriptions/" || second) return;
      second = deliver(Object.assign(paid, ended()));
      await second;
    };
    await deliver(paid);
    expect(await second).toBe(204);
    expect(await plan()).toBe("free");
  });

  it("keeps the old rows when it fails halfway, and a retry then works", async () => {
    const paid = await subscribe();
    await deliver(paid);
    paid.product = polar.sell("large", 900);
    failAt("GET /v1/subscriptions");
    await expect(deliver(paid)).rejects.toThrow("Polar is down");
    expect(await plan()).toBe("small");

    polar.beforeReply = undefined;
    await deliver(paid);
    expect(events()).toEqual(["subscription_started small", "subscription_changed large"]);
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
    polar.customers.push({ id: randomUUID(), email: user.email, deleted_at: null });
    expect((await choose("small")).error).toContain("not charged");
    expect(await findCustomerId(user.id)).toBeUndefined();
  });

  it("sends a subscriber to the portal, even before the webhook has come", async () => {
    const portal = `https://portal.invalid/${(await subscribe()).customer_id}`;
    await choose("small");
    await openPortal();
    expect(fake.redirect.mock.calls).toEqual([[portal], [portal]]);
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

  it("grants a plan on return only if Polar confirms it", async () => {
    const request = new Request("https://app.invalid/billing/return?from=checkout");
    await ensureCustomer(user);
    await comeBack(request);
    expect(await plan()).toBe("free");
    await subscribe();
    await comeBack(request);
    expect(await plan()).toBe("small");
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

describe("the settings", () => {
  it.each([
    ["POLAR_ACCESS_TOKEN", ""],
    ["POLAR_WEBHOOK_SECRET", ""],
    ["POLAR_ENVIRONMENT", "prod"],
  ])("send nothing with %s=%s", async (name, value) => {
    vi.stubEnv(name, value);
    expect((await choose("small")).error).toContain("not available");
    expect(await deliver({})).toBe(503);
    await closeCustomer(user.id);
    expect(polar.requests).toEqual([]);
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

describe("when Polar is in trouble", () => {
  it.each<[string, () => void]>([
    ["refuses the token", () => refuse(401, "invalid_token")],
    ["limits the rate", () => refuse(429, "TooManyRequests")],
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
    polar.beforeReply = (route) =>
      route.includes("/products") ? undefined : new Promise((answer) => waiting.push(answer));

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

    polar.beforeReply = undefined;
    for (const answer of waiting) answer();
    expect(new Set(await Promise.all(webhooks))).toEqual(new Set([204]));
    await Promise.all(others);
    expect(events()).toEqual(["subscription_started small"]);
  });
});
