// What holds for every vendor, against the mock of the installed one.
import { eq } from "drizzle-orm";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { GET as comeBack } from "@/app/(app)/billing/return/route";
import { addressObservers } from "@/generated/address-observers";
import { deletionBlockers } from "@/generated/deletion-blockers";
import { provider } from "@/generated/payment-provider";
import { teamDirectories } from "@/generated/team-directories";
import { vendor } from "@/generated/vendor-mock";
import { callAs, createTestUser } from "@/lib/actions/testing";
import { user as userTable } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import { cancelRemovedTeam, openPortal } from "./actions";
import { cancelSubscriptions, renewalOf } from "./cancel";
import { createPrices } from "./create-prices";
import { closeCustomer, contactOf, ensureCustomer, updateCustomer } from "./customers";
import type { PaidPlan } from "./plan-types";
import { usedTrial } from "./schema";
import { currentSubscription } from "./subscriptions";
import * as plans from "./test-plans";
import {
  beforeEachReply,
  choose,
  failAt,
  notify,
  pay,
  planOf,
  recover,
  setUpVendorTests,
  subscribe,
  type TestUser,
  troubles,
} from "./testing";

const fake = vi.hoisted(() => ({ sink: vi.fn(), report: vi.fn() }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [fake.sink] }));
vi.mock("@/generated/server-error-reporters", () => ({ serverErrorReporters: [fake.report] }));
vi.mock("./plans", () => import("./test-plans"));

const small = { plan: "small" };
const portal = { redirect: expect.stringContaining("portal.invalid") };
const back = (query = "") => comeBack(new Request(`http://app.localhost/billing/return${query}`));
const events = () =>
  fake.sink.mock.calls
    .map(([event]) => `${event.name} ${event.properties.plan}`)
    .filter((name) => name.startsWith("subscription"));
let user: TestUser;

setUpVendorTests();
beforeEach(async () => {
  user = await createTestUser();
  vi.clearAllMocks();
});

describe("the webhook", () => {
  it("counts an event once, however often it comes", async () => {
    const customer = await pay(user, small);
    const statuses = await Promise.all(Array.from({ length: 6 }, () => notify(customer)));
    expect(new Set([...statuses, await notify(customer)])).toEqual(new Set([204]));
    expect(events()).toEqual(["subscription_started small"]);
  });

  it("is not undone by a slow answer to a concurrent event", async () => {
    const customer = await pay(user, small);
    let second: Promise<unknown> | undefined;
    beforeEachReply(async (route) => {
      if (!route.startsWith("GET /v1/subscriptions") || second) return;
      vendor.change(customer, "ended");
      second = notify(customer);
      await second;
    });
    await notify(customer);
    expect([await second, await planOf(user)]).toEqual([204, "free"]);
  });

  it("keeps the old rows when it fails halfway, and a retry then works", async () => {
    const customer = await subscribe(user, small);
    vendor.change(customer, { lookupKey: "large" });
    failAt("GET /v1/subscriptions");
    await expect(notify(customer)).rejects.toThrow("is down");
    expect(await planOf(user)).toBe("small");

    recover();
    await notify(customer);
    expect(events()).toEqual(["subscription_started small", "subscription_changed large"]);
  });
});

describe("checkout", () => {
  it("sells the yearly price, which grants the same plan", async () => {
    await subscribe(user, { plan: "small", interval: "year" });
    expect(await currentSubscription(user.id)).toMatchObject({ lookupKey: "small_yearly" });
    expect(await planOf(user)).toBe("small");
  });

  it.each([
    { plan: "small_yearly" },
    { plan: "large", interval: "year" },
    { ...small, interval: "day" },
    {},
  ])("refuses %j", async (choice) => {
    expect(await choose(user, choice)).toEqual({ error: expect.stringContaining("no longer") });
    expect(vendor.api.requests).toEqual([]);
  });

  it("gives a trial once, and not again after a cancellation or with a new customer", async () => {
    const first = await subscribe(user, small);
    expect(vendor.newest(first).status).toBe("trialing");
    vendor.change(first, "ended");
    expect(vendor.newest(await subscribe(user, small)).status).toBe("active");
    await closeCustomer(user.id);
    expect(vendor.newest(await subscribe(user, small)).status).toBe("active");
  });

  it("gives no trial to a new account at an address that had one, and stores no address", async () => {
    await subscribe(user, small);
    const moved = `moved-${user.email}`;
    await getDb().update(userTable).set({ email: moved }).where(eq(userTable.id, user.id));
    await callAs(null, () => Promise.all(addressObservers.map((observe) => observe(user.id))));
    await closeCustomer(user.id);
    await getDb().delete(userTable).where(eq(userTable.id, user.id));
    for (const email of [user.email, moved]) {
      const again = await createTestUser({ email });
      expect(vendor.newest(await subscribe(again, small)).status).toBe("active");
    }
    expect(JSON.stringify(await getDb().select().from(usedTrial))).not.toContain(user.email);
  });

  it("says how to make a change of plan that the portal cannot", async () => {
    await subscribe(user, { plan: "large" });
    const howTo = { error: expect.stringMatching(/Cancel it with Manage billing.*choose Small/) };
    expect(await choose(user, small)).toEqual(provider.canSwitch ? howTo : portal);
    const flat = await createTestUser();
    await subscribe(flat, small);
    expect(await choose(flat, { plan: "large" })).toEqual(portal);
  });

  it("sends a subscriber to the portal, even before the webhook has come", async () => {
    await pay(user, small);
    expect([await choose(user, small), await callAs(user, openPortal)]).toEqual([portal, portal]);
  });

  it("grants a plan on return only if the vendor confirms it", async () => {
    await choose(user, small);
    await callAs(user, () => back("?from=checkout"));
    expect(await planOf(user)).toBe("free");
    await pay(user, small);
    await callAs(user, () => back("?from=checkout"));
    expect(await planOf(user)).toBe("small");
  });

  it.each(vendor.keys)("sends nothing from a deployed app without %s", async (key) => {
    const customer = await pay(user, small);
    vendor.api.requests.length = 0;
    vi.stubEnv(key, "");
    vi.stubEnv("APP_URL", "https://app.invalid");
    expect(await choose(user, small)).toEqual({ error: expect.stringContaining("not available") });
    expect([await notify(customer), vendor.api.requests]).toEqual([503, []]);
  });

  it("keeps a real subscriber's plan, and their account, on a machine without keys", async () => {
    await subscribe(user, small);
    for (const key of vendor.keys) vi.stubEnv(key, "");
    expect(await choose(user, small)).toEqual({ error: expect.stringContaining("not set up") });
    await expect(closeCustomer(user.id)).rejects.toThrow("not set up");
    expect(await planOf(user)).toBe("small");
  });
});

describe("when the vendor is in trouble", () => {
  it.each(troubles)(
    "and %s, nothing is claimed or lost, and it is reported",
    async (_, trouble) => {
      const customer = await subscribe(user, small);
      vi.stubEnv("APP_URL", "https://app.invalid");
      trouble();
      const answers = await Promise.all([
        choose(user, small),
        callAs(user, openPortal),
        callAs(user, back),
        expect(notify(customer)).rejects.toThrow(),
        expect(cancelSubscriptions(user.id, "now")).rejects.toThrow(),
        expect(closeCustomer(user.id)).rejects.toThrow(),
      ]);
      const notCharged = { error: expect.stringContaining("not charged") };
      expect(answers.slice(0, 3)).toEqual([notCharged, notCharged, { redirect: "/billing" }]);
      expect(fake.report).toHaveBeenCalledTimes(3);
      expect(await planOf(user)).toBe("small");
    },
  );

  it("holds no database connection while twelve webhooks, a checkout and the rest wait", async () => {
    const customer = await subscribe(user, small);
    const newcomer = await createTestUser();
    const waiting: (() => void)[] = [];
    beforeEachReply(() => new Promise((answer) => waiting.push(answer)));

    const webhooks = Array.from({ length: 12 }, () => notify(customer));
    const others = [
      choose(user, small),
      ensureCustomer(newcomer),
      cancelSubscriptions(user.id, "at period end"),
    ];
    await vi.waitUntil(() => waiting.length === 15, { timeout: 20_000 });
    const pool = getDb().$client;
    expect(pool.totalCount - pool.idleCount).toBe(0);
    expect(await planOf(user)).toBe("small");

    recover();
    for (const answer of waiting) answer();
    expect(new Set(await Promise.all(webhooks))).toEqual(new Set([204]));
    await Promise.all(others);
    expect(events()).toEqual(["subscription_started small"]);
  });
});

it("lets a team's owner stop its charges once the app has no teams, and gives nobody its plan", async () => {
  const customer = await subscribe(user, { plan: "large" });
  const teamId = crypto.randomUUID();
  const owners = [await contactOf(user.id)];
  await updateCustomer(customer, { userId: null, forTeam: teamId, owners });
  const slot = teamDirectories as unknown[];
  const installed = slot.splice(0);
  onTestFinished(() => void slot.push(...installed));
  const whyKeep = async () =>
    (await Promise.all(deletionBlockers.map((ask) => ask(user.id)))).join("");

  expect([await notify(customer), await planOf(user)]).toEqual([204, "free"]);
  expect((await renewalOf(user.id)).summary).toContain("renews on");
  expect(await whyKeep()).toContain("still being charged");
  const cancelAs = (caller: TestUser) => callAs(caller, () => cancelRemovedTeam(teamId));
  expect(await cancelAs(await createTestUser())).toHaveProperty("error");
  expect([await cancelAs(user), await whyKeep()]).toEqual([{}, ""]);
  expect((await currentSubscription({ teamId }))?.cancelAt).toBeInstanceOf(Date);
});

describe("billing:prices", () => {
  const all = ["small", "small_yearly", "large"];
  const run = (paidPlans = plans.paidPlans) =>
    createPrices(provider, { ...plans, paidPlans }, () => {});
  const repriced = (price: Partial<PaidPlan["price"]>) =>
    plans.paidPlans.map((plan) =>
      plan.id === "large" ? { ...plan, price: { ...plan.price, ...price } } : plan,
    );

  it("creates only what is missing, and needs no webhook secret", async () => {
    vi.stubEnv(vendor.keys[1] ?? "", "");
    await run();
    expect(vendor.lookupKeys()).toEqual(all);
    await run(repriced({ lookupKey: "large_2", amount: 1000 }));
    expect(vendor.lookupKeys()).toEqual([...all, "large_2"]);
  });

  it("makes no twin when it is run again after a lost answer", async () => {
    vendor.forgetPrices();
    failAt("POST");
    await expect(run()).rejects.toThrow("is down");
    recover();
    await run();
    expect(vendor.lookupKeys()).toEqual(all);
  });

  it.each([
    { amount: 901 },
    { currency: "eur" },
    { perSeat: false },
    { interval: "year" as const },
  ])("refuses to change %j under the same key", async (change) => {
    await expect(run(repriced(change))).rejects.toThrow("give it a new lookupKey");
  });

  it("sends nothing with a mistake in plans.ts, or with a live key", async () => {
    await expect(run(repriced({ amount: 9.5 }))).rejects.toThrow("whole number");
    vendor.useLiveKey();
    await expect(run()).rejects.toThrow("nothing was sent");
    expect(vendor.api.requests).toEqual([]);
  });

  it.each(troubles)("stops when the vendor %s", async (_, trouble) => {
    trouble();
    await expect(run()).rejects.toThrow();
  });
});
