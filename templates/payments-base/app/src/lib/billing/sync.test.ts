// Syncs side by side, with the test choosing when the provider reads and when it answers.
import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { beforeEach, expect, it, vi } from "vitest";
import { user } from "@/lib/auth/schema";
import { getDb } from "@/lib/db";
import { setUpTestDatabase } from "@/lib/db/testing";
import { isAwaitingSubscription } from "./checkout";
import { findCustomerId } from "./customers";
import { type Subscription, stripeCustomer } from "./schema";
import { currentPlan } from "./subscriptions";
import { forgetCustomer, syncCustomer } from "./sync";

const fake = vi.hoisted(() => ({ fetchSubscriptions: vi.fn(), sink: vi.fn() }));
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [fake.sink] }));
vi.mock("@/generated/payment-provider", async () => {
  const { billingTables } = await import("./schema");
  return {
    provider: {
      missingKeys: () => [],
      tables: billingTables.stripe,
      fetchSubscriptions: fake.fetchSubscriptions,
    },
  };
});
vi.mock("./plans", () => ({
  freePlan: { id: "free" },
  paidPlans: [{ id: "paid", price: { lookupKey: "paid" } }],
}));

let id: string;
let status: string;

const atProvider = (): Subscription[] => [
  {
    id,
    customerId: id,
    status,
    lookupKey: "paid",
    currentPeriodEnd: null,
    cancelAt: null,
    createdAt: new Date(0),
    quantity: 1,
    perSeat: false,
    trialFor: null,
  },
];
const plan = async () => (await currentPlan(id)).id;
const events = () => fake.sink.mock.calls.map(([event]) => event.name);

setUpTestDatabase();

beforeEach(async () => {
  vi.resetAllMocks();
  id = randomUUID();
  status = "active";
  await getDb()
    .insert(user)
    .values({ id, email: `${id}@example.com`, name: "Test" });
  await getDb().insert(stripeCustomer).values({ id, userId: id });
  fake.fetchSubscriptions.mockImplementation(async () => atProvider());
});

/** Starts a sync, which the provider answers at `finish()` with the state that it has read. */
async function slowSync() {
  let answer: ((rows: Subscription[]) => void) | undefined;
  fake.fetchSubscriptions.mockImplementationOnce(
    () =>
      new Promise((resolve) => {
        answer = resolve;
      }),
  );
  const done = syncCustomer(id);
  await vi.waitUntil(() => answer, { timeout: 20_000, interval: 2 });
  let rows = atProvider();
  return {
    readAgain() {
      rows = atProvider();
    },
    finish() {
      answer?.(rows);
      return done;
    },
  };
}

it("does not let a slow answer replace a newer one", async () => {
  const slow = await slowSync();
  status = "canceled";
  await syncCustomer(id);
  await slow.finish();
  expect([await plan(), events()]).toEqual(["free", []]);
});

it("does not lose a newer answer because an older one was stored first", async () => {
  const older = await slowSync();
  status = "canceled";
  const newer = await slowSync();
  await older.finish();
  await newer.finish();
  expect(await plan()).toBe("free");
});

it("does not go back when the sync that started last was answered first", async () => {
  const first = await slowSync();
  const second = await slowSync();
  status = "canceled";
  first.readAgain();
  await first.finish();
  await second.finish();
  expect([await plan(), events()]).toEqual(["free", []]);
});

it("does not store a state that came and went while the provider answered", async () => {
  await syncCustomer(id);
  status = "unpaid";
  const slow = await slowSync();
  status = "active";
  await syncCustomer(id);
  await slow.finish();
  expect([await plan(), events()]).toEqual(["paid", ["subscription_started"]]);
});

it("does not bring back a customer who was deleted while the provider answered", async () => {
  const slow = await slowSync();
  await forgetCustomer(id);
  expect(await slow.finish()).toBeUndefined();
  expect([await findCustomerId(id), events()]).toEqual([undefined, []]);
});

it("announces a change once, and asks once each, when twelve answers arrive together", async () => {
  const syncs = [];
  for (let n = 0; n < 12; n++) syncs.push(await slowSync());
  await Promise.all(syncs.map((sync) => sync.finish()));
  expect(events()).toEqual(["subscription_started"]);
  expect(fake.fetchSubscriptions).toHaveBeenCalledTimes(12);
});

it("ends at the last state when twelve different answers arrive together", async () => {
  const syncs = [];
  for (let n = 0; n < 12; n++) {
    status = n === 11 ? "canceled" : n % 2 ? "unpaid" : "active";
    syncs.push(await slowSync());
  }
  await Promise.all(syncs.reverse().map((sync) => sync.finish()));
  expect(await plan()).toBe("free");
});

it("stops waiting for a checkout when a new subscription appears, and not before", async () => {
  const openCheckout = () =>
    getDb().update(stripeCustomer).set({ checkoutPending: true }).where(eq(stripeCustomer.id, id));
  await openCheckout();
  await syncCustomer(id);
  expect(await isAwaitingSubscription(id)).toBe(false);
  await openCheckout();
  await syncCustomer(id);
  expect(await isAwaitingSubscription(id)).toBe(true);
});
