import { beforeEach, expect, it, vi } from "vitest";
import { callAs, createTestUser, setUpActionTests } from "@/lib/actions/testing";
import { startCheckout } from "../actions";
import { closeCustomer, findCustomerId } from "../customers";
import { isBillingReady } from "../ready";
import { standingFor } from "../standing";
import { mayStartTrial } from "../trial";
import { changeAtStandIn, payAtStandIn, switchAtStandIn } from "./actions";
import type { changes } from "./changes";

const missing = vi.hoisted((): string[] => []);
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [] }));
vi.mock("@/generated/payment-provider", async () => {
  const { billingTables } = await import("../schema");
  return { provider: { tables: billingTables.stripe, missingKeys: () => missing } };
});
vi.mock("../plans", () => import("../test-plans"));

let user: Awaited<ReturnType<typeof createTestUser>>;
let customer: string;

setUpActionTests();
beforeEach(async () => {
  missing[0] = "A_KEY";
  user = await createTestUser();
  const answer = await callAs(user, () => startCheckout({ plan: "small", interval: "year" }));
  customer = (await findCustomerId(user.id)) ?? "";
  expect(answer).toEqual({ redirect: expect.stringContaining(`${customer}?price=small_yearly`) });
});

const pay = (by = user) => callAs(by, () => payAtStandIn(customer, "small_yearly"));

async function standing() {
  const { name, badge } = await standingFor(user.id);
  return `${name} ${badge?.label ?? "none"}`;
}

async function after(change: keyof typeof changes) {
  expect(await callAs(user, () => changeAtStandIn(customer, change))).toEqual({});
  return standing();
}

it("goes through a trial, a change of plan, a cancellation and a second checkout", async () => {
  expect(await standing()).toBe("Free none");
  await pay();
  expect([await standing(), await after("skip")]).toEqual(["Small Trial", "Small Active"]);
  await callAs(user, () => switchAtStandIn(customer, "large"));
  expect([await after("cancel"), await after("resume")]).toEqual(["Large Ending", "Large Active"]);
  await after("cancel");
  expect(await after("skip")).toBe("Free none");
  await pay();
  expect(await standing()).toBe("Small Active");
  expect([await after("fail"), await after("fail")]).toEqual([
    "Small Payment failed",
    "Free Payment failed",
  ]);
  await closeCustomer(user.id);
  expect(await standing()).toBe("Free none");
});

it("takes one payment from several tabs, and none from another user", async () => {
  expect(await pay(await createTestUser())).toEqual({ notFound: true });
  const answers = await Promise.all([pay(), pay(), pay()]);
  expect(answers.filter((answer) => "redirect" in answer)).toHaveLength(1);
});

it.each([
  ["is deployed", () => vi.stubEnv("APP_URL", "https://app.invalid"), false],
  ["has the vendor's keys", () => missing.pop(), true],
])("is off, and all that it granted is void, once the app %s", async (_, change, canBuy) => {
  await pay();
  change();
  expect([await standing(), await findCustomerId(user.id)]).toEqual(["Free none", undefined]);
  expect([await mayStartTrial(user.id, user.id), isBillingReady()]).toEqual([true, canBuy]);
  expect(await pay()).toEqual({ notFound: true });
});
