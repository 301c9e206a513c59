// The few Stripe endpoints that the app calls, on loopback, for tests. Each record is a Pick of the
// SDK's own type, so an upgrade that moves a field fails the typecheck here too.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type Stripe from "stripe";

type Price = Pick<
  Stripe.Price,
  "id" | "lookup_key" | "unit_amount" | "currency" | "product" | "metadata"
> & {
  recurring: Pick<Stripe.Price.Recurring, "interval" | "interval_count">;
};
type Item = Pick<Stripe.SubscriptionItem, "id" | "current_period_end" | "quantity"> & {
  price: Pick<Stripe.Price, "lookup_key" | "metadata">;
};
type Invoice = Pick<Stripe.Invoice, "id" | "customer" | "status" | "billing_reason" | "total">;
type InvoicePayment = Pick<Stripe.InvoicePayment, "invoice"> & {
  payment: { payment_intent: Pick<Stripe.PaymentIntent, "status"> };
};
type Subscription = Pick<
  Stripe.Subscription,
  | "id"
  | "customer"
  | "status"
  | "created"
  | "cancel_at"
  | "cancel_at_period_end"
  | "schedule"
  | "metadata"
> & { items: { data: Item[] }; latest_invoice: Invoice };
type Customer = Pick<Stripe.Customer, "id" | "email"> &
  Partial<Pick<Stripe.DeletedCustomer, "deleted">>;
type Session = Pick<Stripe.Checkout.Session, "id" | "customer" | "status" | "url">;
type Params = Record<string, string>;

const list = (data: object[]) => ({ object: "list", has_more: false, data });

export class MockStripe {
  /** Where the addresses of Checkout and the portal lead. The mock does not serve those pages. */
  checkoutOrigin = "https://checkout.invalid";
  portalOrigin = "https://portal.invalid";
  readonly prices: Price[] = [];
  readonly customers: Customer[] = [];
  readonly subscriptions: Subscription[] = [];
  readonly sessions: Session[] = [];
  /** Each subscription's invoices, newest first. */
  readonly invoices = new Map<string, Invoice[]>();
  readonly payments: InvoicePayment[] = [];
  readonly requests: { route: string; params: Params; answer: object }[] = [];
  /** A status and an error to give in place of the real answer. The request then has no effect. */
  refuse: ((route: string) => [status: number, error: object] | undefined) | undefined;
  /** Runs once the answer is decided and before it is sent. If it throws, the answer is a 500. */
  beforeReply: ((route: string) => void | Promise<void>) | undefined;

  #count = 0;
  readonly #madeWith = new Map<string, Params>();
  readonly #server = createServer(async (request, response) => {
    const url = new URL(request.url ?? "", "http://127.0.0.1");
    const params = Object.fromEntries(new URLSearchParams(url.search || (await text(request))));
    const route = `${request.method} ${url.pathname}`;
    const refusal = this.refuse?.(route);
    const found = refusal ? undefined : this.#answer(route, params);
    const [status, error] = refusal ?? [404, { code: "resource_missing", message: route }];
    const answer = structuredClone(found ?? { error });
    this.requests.push({ route, params, answer });
    try {
      await this.beforeReply?.(route);
      response.writeHead(found ? 200 : status).end(JSON.stringify(answer));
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

  /** What a subscription's item shows of the price with this lookup key. */
  priceOf(lookupKey: string): Item["price"] {
    const price = this.prices.find((each) => each.lookup_key === lookupKey);
    return { lookup_key: lookupKey, metadata: price?.metadata ?? {} };
  }

  /** The parameters with which a session was made. */
  paramsOf(id: string): Params {
    return this.#madeWith.get(id) ?? {};
  }

  /** What paying in Checkout does. */
  pay(sessionId: string): Subscription {
    const session = this.sessions.find(({ id, status }) => id === sessionId && status === "open");
    const { customer = "", ...params } = this.paramsOf(sessionId);
    const key = this.prices.find(({ id }) => id === params["line_items[0][price]"])?.lookup_key;
    if (!session || !key) throw new Error(`${sessionId} cannot be paid.`);
    session.status = "complete";
    const paid = this.subscribe(customer, key, Number(params["line_items[0][quantity]"]));
    if (params["subscription_data[trial_period_days]"]) {
      paid.status = "trialing";
      paid.latest_invoice.total = 0;
    }
    const trialFor = params["subscription_data[metadata][trial_for]"];
    if (trialFor) paid.metadata.trial_for = trialFor;
    return paid;
  }

  /** Change the result to change the subscription "in Stripe". */
  subscribe(customer: string, lookupKey: string, quantity = 1): Subscription {
    // Stripe counts whole seconds. A test can subscribe twice in one, which no customer can.
    const earlier = this.subscriptions.filter((each) => each.customer === customer);
    const now = Math.floor(Date.now() / 1000);
    const created = Math.max(now, ...earlier.map((each) => each.created + 1));
    const item = {
      id: this.#id("si"),
      current_period_end: created + 30 * 86_400,
      quantity,
      price: this.priceOf(lookupKey),
    };
    const id = this.#id("sub");
    const first = this.#invoice(customer, { billing_reason: "subscription_create" });
    this.invoices.set(id, [first]);
    return this.#add(this.subscriptions, {
      id,
      customer,
      status: "active",
      created,
      cancel_at: null,
      cancel_at_period_end: false,
      schedule: null,
      metadata: {},
      items: { data: [item] },
      latest_invoice: first,
    });
  }

  /** Gives a subscription its next invoice, which is a paid renewal unless `fields` say otherwise. */
  bill(subscription: Subscription, fields: Partial<Invoice> = {}): Invoice {
    subscription.latest_invoice = this.#invoice(subscription.customer, fields);
    this.invoices.get(subscription.id)?.unshift(subscription.latest_invoice);
    return subscription.latest_invoice;
  }

  #invoice(customer: Invoice["customer"], fields: Partial<Invoice>): Invoice {
    const usual = { status: "paid", billing_reason: "subscription_cycle", total: 500 } as const;
    return { id: this.#id("in"), customer, ...usual, ...fields };
  }

  #answer(route: string, params: Params): object | undefined {
    const id = /(?:cus|cs|sub|sub_sched)_\d+/.exec(route)?.[0];
    const pattern = id ? route.replace(id, ":id") : route;
    return (
      this.#customerAnswer(pattern, params, id) ??
      this.#subscriptionAnswer(pattern, params, id) ??
      this.#checkoutAnswer(pattern, params, id)
    );
  }

  #customerAnswer(pattern: string, { email }: Params, id?: string): object | undefined {
    const found = this.customers.find((each) => each.id === id);
    switch (pattern) {
      case "POST /v1/customers":
        return this.#add(this.customers, { id: this.#id("cus"), email: email ?? null });
      case "GET /v1/customers/:id":
        return found?.deleted ? { id, deleted: true } : found;
      case "POST /v1/customers/:id":
        return found && Object.assign(found, { email });
      case "DELETE /v1/customers/:id":
        if (!found || found.deleted) return undefined;
        for (const each of this.subscriptions) if (each.customer === id) each.status = "canceled";
        found.deleted = true;
        return { id, deleted: true };
      default:
        return undefined;
    }
  }

  #subscriptionAnswer(pattern: string, params: Params, id?: string): object | undefined {
    const found = this.subscriptions.find((each) => each.id === id || each.schedule === id);
    const live = found?.status === "canceled" ? undefined : found;
    const expand = params["expand[0]"] === "data.latest_invoice";
    const shown = (each: Subscription) =>
      expand ? each : { ...each, latest_invoice: each.latest_invoice.id };
    switch (pattern) {
      case "GET /v1/subscriptions":
        return list(
          this.subscriptions
            .filter((each) => each.customer === params.customer)
            .filter((each) => params.status === "all" || each.status !== "canceled")
            .map(shown),
        );
      case "GET /v1/subscriptions/:id":
        return found && shown(found);
      case "POST /v1/subscriptions/:id":
        if (!live || (live.schedule && params.cancel_at_period_end)) return undefined;
        live.cancel_at_period_end ||= params.cancel_at_period_end === "true";
        for (const item of live.items.data) {
          if (item.id === params["items[0][id]"])
            item.quantity = Number(params["items[0][quantity]"]);
        }
        return shown(live);
      case "DELETE /v1/subscriptions/:id":
        return live && shown(Object.assign(live, { status: "canceled" }));
      case "POST /v1/subscription_schedules/:id/release":
        if (live) live.schedule = null;
        return live && { id };
      case "GET /v1/invoices":
        return list(this.invoices.get(params.subscription ?? "") ?? []);
      case "GET /v1/invoice_payments":
        return list(this.payments.filter((each) => each.invoice === params.invoice));
      default:
        return undefined;
    }
  }

  #checkoutAnswer(pattern: string, params: Params, id?: string): object | undefined {
    const { customer = "", status } = params;
    const found = this.sessions.find((each) => each.id === id);
    switch (pattern) {
      case "GET /v1/prices":
        return list(this.prices.filter((price) => price.lookup_key === params["lookup_keys[0]"]));
      case "POST /v1/prices":
        return this.#add(this.prices, {
          id: this.#id("price"),
          product: params.product ?? this.#id("prod"),
          lookup_key: params.lookup_key ?? null,
          unit_amount: Number(params.unit_amount),
          currency: params.currency ?? "",
          recurring: {
            interval: params["recurring[interval]"] === "year" ? "year" : "month",
            interval_count: 1,
          },
          metadata: params["metadata[per_seat]"] ? { per_seat: params["metadata[per_seat]"] } : {},
        });
      case "GET /v1/checkout/sessions":
        return list(
          this.sessions.filter((s) => s.customer === customer && s.status === status).reverse(),
        );
      case "POST /v1/checkout/sessions": {
        const session = this.#id("cs");
        this.#madeWith.set(session, params);
        const url = `${this.checkoutOrigin}/${session}`;
        return this.#add(this.sessions, { id: session, customer, status: "open", url });
      }
      case "GET /v1/checkout/sessions/:id":
        return found;
      case "POST /v1/checkout/sessions/:id/expire":
        return found?.status === "open" ? Object.assign(found, { status: "expired" }) : undefined;
      case "POST /v1/billing_portal/sessions":
        return {
          url: `${this.portalOrigin}/${customer}`,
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
