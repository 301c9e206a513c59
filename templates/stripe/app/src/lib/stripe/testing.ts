import { randomUUID } from "node:crypto";
import { ClientRequest } from "node:http";
import Stripe from "stripe";
import { vi } from "vitest";
import { POST as webhook } from "@/app/api/stripe/webhook/route";
import type { MockVendor } from "@/lib/billing/testing";
import { MockStripe } from "./mock-api";

export const stripe = new MockStripe();
const secret = randomUUID();

type Signing = { secret?: string; payload?: string; timestamp?: number };

/** Sends a webhook about `object`, and gives the status of the answer. */
export function deliver(
  object: object,
  type: Stripe.Event.Type = "customer.subscription.updated",
  signing: Signing = {},
) {
  return post(JSON.stringify({ id: "evt_1", object: "event", type, data: { object } }), signing);
}

export async function post(payload: string, signing: Signing = {}) {
  const signed = { payload, secret, ...signing };
  const headers = {
    "stripe-signature": await Stripe.webhooks.generateTestHeaderStringAsync(signed),
  };
  const request = new Request("https://app.invalid", { method: "POST", headers, body: payload });
  return (await webhook(request)).status;
}

function newest(customer: string) {
  const found = stripe.subscriptions.findLast((each) => each.customer === customer);
  const item = found?.items.data[0];
  if (!found || !item) throw new Error(`${customer} has no subscription.`);
  return { found, item };
}

export const mockStripe: MockVendor = {
  api: stripe,
  keys: ["STRIPE_SECRET_KEY", "STRIPE_WEBHOOK_SECRET"],
  connect(port) {
    vi.stubEnv("STRIPE_SECRET_KEY", "sk_test_mock");
    vi.stubEnv("STRIPE_WEBHOOK_SECRET", secret);
    vi.stubEnv("STRIPE_MOCK_PORT", port);
  },
  useLiveKey: () => vi.stubEnv("STRIPE_SECRET_KEY", "rk_live_mock"),
  refuse(status) {
    stripe.refuse = () => [status, { type: "invalid_request_error", message: "Refused" }];
  },
  hang() {
    stripe.beforeReply = () => new Promise(() => {});
    const { setTimeout } = ClientRequest.prototype;
    vi.spyOn(ClientRequest.prototype, "setTimeout").mockImplementation(function (
      this: ClientRequest,
      limit,
      onTimeout,
    ) {
      return setTimeout.call(this, limit <= 10_000 ? 20 : limit, onTimeout);
    });
  },
  pay: (customer) => stripe.pay(stripe.sessions.findLast((s) => s.customer === customer)?.id ?? ""),
  change(customer, to) {
    const { found, item } = newest(customer);
    if (to === "ended") found.status = "canceled";
    else item.price = stripe.priceOf(to.lookupKey);
  },
  notify: (customer) => deliver(newest(customer).found),
  newest(customer) {
    const { found, item } = newest(customer);
    return { status: found.status, quantity: item.quantity ?? 0 };
  },
  wasInvoicedAtOnce: () =>
    stripe.requests.some(({ params }) => params.proration_behavior === "always_invoice"),
  recipients: (customer) =>
    stripe.customers.flatMap(({ id, email }) => (id === customer && email) || []),
  lookupKeys: () => stripe.prices.flatMap((price) => price.lookup_key ?? []),
  forgetPrices: () => stripe.prices.splice(0),
};
