import { createHmac, randomBytes } from "node:crypto";
import { vi } from "vitest";
import { POST as webhook } from "@/app/api/polar/webhook/route";
import type { MockVendor } from "@/lib/billing/testing";
import { MockPolar } from "./mock-api";

export const polar = new MockPolar();
const key = randomBytes(32);
export const secret = `whsec_${key.toString("base64")}`;

/** Sends a webhook about `data`, and gives the status of the answer. */
export async function deliver(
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
  const request = new Request("https://app.invalid", { method: "POST", headers, body });
  return (await webhook(request)).status;
}

export const ended = () => ({ status: "canceled", ended_at: new Date().toISOString() });

export function productOf(lookupKey: string) {
  const product = polar.products.find(({ metadata }) => metadata.lookup_key === lookupKey);
  if (!product) throw new Error(`There is no product ${lookupKey}.`);
  return product;
}

function newest(customer: string) {
  const found = polar.subscriptions.findLast((each) => each.customer_id === customer);
  if (!found) throw new Error(`${customer} has no subscription.`);
  return found;
}

export const mockPolar: MockVendor = {
  api: polar,
  keys: ["POLAR_ACCESS_TOKEN", "POLAR_WEBHOOK_SECRET"],
  connect(port) {
    vi.stubEnv("POLAR_ACCESS_TOKEN", "not-a-real-token");
    vi.stubEnv("POLAR_WEBHOOK_SECRET", secret);
    vi.stubEnv("POLAR_ENVIRONMENT", "");
    vi.stubEnv("POLAR_MOCK_PORT", port);
  },
  useLiveKey: () => vi.stubEnv("POLAR_ENVIRONMENT", "production"),
  refuse(status) {
    polar.refuse = () => [status, { error: "Refused" }];
  },
  hang() {
    polar.beforeReply = () => new Promise(() => {});
    const { timeout } = AbortSignal;
    vi.spyOn(AbortSignal, "timeout").mockImplementation((limit) =>
      timeout(limit <= 5000 ? 20 : limit),
    );
  },
  pay: (customer) => polar.pay(customer),
  change(customer, to) {
    if (to === "ended") return void Object.assign(newest(customer), ended());
    const product = productOf(to.lookupKey);
    const seats = product.prices[0]?.amount_type === "seat_based" ? 1 : null;
    Object.assign(newest(customer), { product, seats });
  },
  notify: (customer) => deliver(newest(customer)),
  newest: (customer) => ({
    status: newest(customer).status,
    quantity: newest(customer).seats ?? 1,
  }),
  wasInvoicedAtOnce: () =>
    polar.requests.some(({ params }) => params.proration_behavior === "invoice"),
  recipients: (customer) =>
    polar.membersOf(customer).flatMap(({ role, email }) => (role === "member" ? [] : email)),
  lookupKeys: () => polar.products.map(({ metadata }) => String(metadata.lookup_key)),
  forgetPrices: () => polar.products.splice(0),
};
