// For the tests that run against the installed vendor's mock. Each vendor's folder has a MockVendor.
import { afterAll, afterEach, beforeAll, beforeEach, vi } from "vitest";
import { provider } from "@/generated/payment-provider";
import { vendor } from "@/generated/vendor-mock";
import { callAs, type createTestUser, setUpActionTests } from "@/lib/actions/testing";
import { inTestRequest } from "@/lib/test-request";
import { startCheckout } from "./actions";
import { createPrices } from "./create-prices";
import { findCustomerId } from "./customers";
import { currentPlan } from "./subscriptions";
import * as plans from "./test-plans";

export type MockVendor = {
  api: {
    start(): Promise<string>;
    stop(): void;
    requests: { route: string }[];
    refuse: unknown;
    beforeReply: ((route: string) => void | Promise<void>) | undefined;
  };
  /** Sets the keys, and points the SDK at the mock. */
  connect(port: string): void;
  /** The keys without any of which nothing is sent. */
  keys: string[];
  useLiveKey(): void;
  refuse(status: number): void;
  /** It never answers, and each request's time limit, if it has one, is cut short. */
  hang(): void;
  /** Pays the customer's newest checkout. No webhook is sent. */
  pay(customer: string): void;
  /** Changes the newest subscription as a portal would. Its quantity stays, where the vendor can. */
  change(customer: string, to: { lookupKey: string } | "ended"): void;
  /** Sends a signed webhook about the customer's newest subscription, and gives the status. */
  notify(customer: string): Promise<number>;
  newest(customer: string): { status: string; quantity: number };
  /** Whether a change of seats was to be invoiced straight away. */
  wasInvoicedAtOnce(): boolean;
  /** Who gets the customer's invoices, or can sign in to its portal by address. */
  recipients(customer: string): string[];
  /** The lookup key of each price that it has. */
  lookupKeys(): string[];
  forgetPrices(): void;
};

export type TestUser = Awaited<ReturnType<typeof createTestUser>>;
type Choice = Parameters<typeof startCheckout>[0] & { teamId?: string };

/** The file must also mock "./plans" with ./test-plans. */
export function setUpVendorTests(): void {
  let port: string;
  setUpActionTests();
  beforeAll(async () => {
    port = await vendor.api.start();
  });
  afterAll(() => vendor.api.stop());
  afterEach(() => vi.restoreAllMocks());
  beforeEach(async () => {
    recover();
    vendor.connect(port);
    vendor.forgetPrices();
    await createPrices(provider, plans, () => {});
    vendor.api.requests.length = 0;
  });
}

export const troubles: [string, () => void][] = [
  ["refuses the key", () => vendor.refuse(401)],
  ["limits the rate", () => vendor.refuse(429)],
  ["fails", () => failAt("")],
  ["hangs", () => vendor.hang()],
];

export function beforeEachReply(step: MockVendor["api"]["beforeReply"]): void {
  vendor.api.beforeReply = step;
}

/** Each request whose route starts like this has its effect, and its answer is lost. */
export function failAt(start: string): void {
  beforeEachReply((route) => {
    if (route.startsWith(start)) throw new Error("down");
  });
}

export function recover(): void {
  vendor.api.beforeReply = vendor.api.refuse = undefined;
  vi.restoreAllMocks();
  vi.spyOn(console, "error").mockImplementation(() => {});
}

export const choose = (user: TestUser, choice: Choice) => callAs(user, () => startCheckout(choice));
export const notify = (customer: string) => inTestRequest({}, () => vendor.notify(customer));
export const planOf = async ({ id }: { id: string }) => (await currentPlan(id)).id;

/** Checks out and pays, with no webhook yet. It gives the customer's id. */
export async function pay(user: TestUser, choice: Choice): Promise<string> {
  const answer = await choose(user, choice);
  const customer = await findCustomerId(choice.teamId ? { teamId: choice.teamId } : user.id);
  if (!customer || !("redirect" in answer)) throw new Error(JSON.stringify(answer));
  vendor.pay(customer);
  return customer;
}

export async function subscribe(user: TestUser, choice: Choice): Promise<string> {
  const customer = await pay(user, choice);
  await notify(customer);
  return customer;
}
