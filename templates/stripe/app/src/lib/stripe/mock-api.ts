// The few Stripe endpoints that the app calls, on loopback, for tests. Each record is a Pick of the
// SDK's own type, so an upgrade that moves a field fails the typecheck here too.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type Stripe from "stripe";

type Price = Pick<Stripe.Price, "id" | "lookup_key" | "unit_amount" | "currency"> & {
  recurring: Pick<Stripe.Price.Recurring, "interval" | "interval_count">;
};
type Item = Pick<Stripe.SubscriptionItem, "current_period_end"> & {
  price: Pick<Stripe.Price, "lookup_key">;
};
type Subscription = Pick<
  Stripe.Subscription,
  "id" | "customer" | "status" | "created" | "cancel_at" | "cancel_at_period_end"
> & { items: { data: Item[] } };
type Customer = Pick<Stripe.Customer, "id"> & Partial<Pick<Stripe.DeletedCustomer, "deleted">>;
type Session = Pick<Stripe.Checkout.Session, "id" | "customer" | "status" | "url">;

export class MockStripe {
  readonly prices: Price[] = [];
  readonly customers: Customer[] = [];
  readonly subscriptions: Subscription[] = [];
  readonly sessions: Session[] = [];
  readonly requests: { route: string; params: Record<string, string> }[] = [];
  /** Runs once the answer is decided and before it is sent. If it throws, the answer is a 500. */
  beforeReply: ((route: string) => void | Promise<void>) | undefined;

  #count = 0;
  readonly #server = createServer(async (request, response) => {
    const url = new URL(request.url ?? "", "http://127.0.0.1");
    const params = Object.fromEntries(new URLSearchParams(url.search || (await text(request))));
    const route = `${request.method} ${url.pathname}`;
    this.requests.push({ route, params });
    const found = this.#answer(route, params);
    const body = JSON.stringify(found ?? { error: { code: "resource_missing", message: route } });
    try {
      await this.beforeReply?.(route);
      response.writeHead(found ? 200 : 404).end(body);
    } catch {
      response.writeHead(500, { "stripe-should-retry": "false" });
      response.end(JSON.stringify({ error: { type: "api_error", message: "Stripe is down" } }));
    }
  });

  /** Returns the value for STRIPE_MOCK_PORT. */
  async start(port = 0): Promise<string> {
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    return String((this.#server.address() as AddressInfo).port);
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** What paying in Checkout does. Change the result to change the subscription "in Stripe". */
  subscribe(customer: string, lookupKey: string): Subscription {
    const created = Math.floor(Date.now() / 1000);
    const item = { current_period_end: created + 30 * 86_400, price: { lookup_key: lookupKey } };
    return this.#add(this.subscriptions, {
      id: this.#id("sub"),
      customer,
      status: "active",
      created,
      cancel_at: null,
      cancel_at_period_end: false,
      items: { data: [item] },
    });
  }

  #answer(route: string, params: Record<string, string>): object | undefined {
    const id = /(?:cus|cs)_\d+/.exec(route)?.[0];
    const { customer = "", status } = params;
    const list = (data: object[]) => ({ object: "list", has_more: false, data });
    switch (id ? route.replace(id, ":id") : route) {
      case "GET /v1/prices":
        return list(this.prices.filter((price) => price.lookup_key === params["lookup_keys[0]"]));
      case "POST /v1/customers":
        return this.#add(this.customers, { id: this.#id("cus") });
      case "GET /v1/customers/:id":
        return this.customers.find((each) => each.id === id);
      case "DELETE /v1/customers/:id": {
        const found = this.customers.find((each) => each.id === id && !each.deleted);
        for (const each of this.subscriptions) if (each.customer === id) each.status = "canceled";
        return found && Object.assign(found, { deleted: true });
      }
      case "GET /v1/subscriptions": {
        const theirs = this.subscriptions.filter((each) => each.customer === customer);
        return list(theirs.filter((each) => status === "all" || each.status !== "canceled"));
      }
      case "GET /v1/checkout/sessions":
        return list(this.sessions.filter((s) => s.customer === customer && s.status === status));
      case "POST /v1/checkout/sessions": {
        const session = this.#id("cs");
        const url = `https://checkout.invalid/${session}`;
        return this.#add(this.sessions, { id: session, customer, status: "open", url });
      }
      case "POST /v1/checkout/sessions/:id/expire": {
        const found = this.sessions.find((each) => each.id === id && each.status === "open");
        return found && Object.assign(found, { status: "expired" });
      }
      case "POST /v1/billing_portal/sessions":
        return {
          url: `https://portal.invalid/${customer}`,
        } satisfies Partial<Stripe.BillingPortal.Session>;
      default:
        return undefined;
    }
  }

  #id(prefix: string): string {
    return `${prefix}_${++this.#count}`;
  }

  #add<T>(records: T[], record: NoInfer<T>): T {
    records.push(record);
    return record;
  }
}
