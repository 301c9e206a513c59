// The few Polar endpoints that the app calls, on loopback, for tests. Each record is a Pick of the
// SDK's own type, so an upgrade that moves a field fails the typecheck here too.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { models } from "./sdk";

type Common = "amount_type" | "price_currency" | "is_archived";
type Price =
  | Pick<models.ProductPriceFixed, Common | "price_amount">
  | Pick<models.ProductPriceSeatBased, Common | "seat_tiers">;
type Product = Pick<
  models.Product,
  "id" | "metadata" | "is_archived" | "recurring_interval" | "recurring_interval_count"
> & { prices: Price[] };
type Customer = Pick<models.CustomerTeam, "id" | "email" | "external_id" | "deleted_at"> & {
  type: models.CustomerType;
};
type Member = Pick<models.Member, "id" | "customer_id" | "email" | "role">;
type Subscription = Pick<
  models.Subscription,
  | "id"
  | "customer_id"
  | "status"
  | "created_at"
  | "current_period_end"
  | "cancel_at_period_end"
  | "ends_at"
  | "ended_at"
  | "seats"
  | "metadata"
> & { customer: Customer; product: Product };
/** The query, and the fields of each kind of body. */
type Params = Partial<
  Record<"page" | "limit" | "is_archived" | "metadata[lookup_key]" | "member_id", string> &
    Pick<models.CustomerTeamCreate, "email" | "external_id" | "type" | "owner"> &
    Pick<models.MemberUpdate, "role"> &
    Pick<models.SubscriptionUpdateSeats, "proration_behavior"> &
    Pick<models.ProductCreateRecurring, "metadata" | "prices" | "recurring_interval"> &
    Pick<models.CheckoutCreate, "customer_id" | "products" | "seats" | "trial_interval_count">
>;
type Answer = [status: number, body: object];

export class MockPolar {
  readonly products: Product[] = [];
  readonly customers: Customer[] = [];
  readonly members: Member[] = [];
  readonly checkouts: Params[] = [];
  readonly subscriptions: Subscription[] = [];
  readonly requests: { route: string; params: Params }[] = [];
  /** An answer to give in place of the real one. The request then has no effect. */
  refuse: ((route: string) => Answer | undefined) | undefined;
  /** Runs once the answer is decided and before it is sent. If it throws, the answer is a 500. */
  beforeReply: ((route: string) => void | Promise<void>) | undefined;

  readonly #server = createServer(async (request, response) => {
    const url = new URL(request.url ?? "", "http://127.0.0.1");
    const sent = JSON.parse((await text(request)) || "{}");
    const params = { ...Object.fromEntries(url.searchParams), ...sent };
    const route = `${request.method} ${url.pathname}`;
    this.requests.push({ route, params });
    const [status, answer] = this.refuse?.(route) ?? this.#answer(route, params);
    const body = JSON.stringify(answer);
    try {
      await this.beforeReply?.(route);
      response.writeHead(status).end(body);
    } catch {
      response.writeHead(500).end("Polar is down");
    }
  });

  /** Returns the value for POLAR_MOCK_PORT. */
  async start(port = 0): Promise<string> {
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    return String((this.#server.address() as AddressInfo).port);
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** Adds a monthly product with one price in dollars. */
  sell(lookupKey: string, cents: number): Product {
    return add(this.products, {
      id: randomUUID(),
      metadata: { lookup_key: lookupKey },
      is_archived: false,
      recurring_interval: "month",
      recurring_interval_count: 1,
      prices: [
        { amount_type: "fixed", price_amount: cents, price_currency: "usd", is_archived: false },
      ],
    });
  }

  /** What paying at the customer's newest checkout does. */
  pay(customerId: string): Subscription {
    const checkout = this.checkouts.findLast((each) => each.customer_id === customerId);
    const product = this.products.find(({ id }) => id === checkout?.products?.[0]);
    if (!product) throw new Error(`${customerId} has no checkout.`);
    const paid = this.subscribe(customerId, product, checkout?.seats);
    if (checkout?.trial_interval_count) paid.status = "trialing";
    paid.metadata = checkout?.metadata ?? {};
    return paid;
  }

  membersOf(customerId: string | undefined): Member[] {
    return this.members.filter((each) => each.customer_id === customerId);
  }

  /** Change the result to change the subscription "in Polar". */
  subscribe(customerId: string, product: Product, seats: number | null = null): Subscription {
    const customer = this.customers.find(({ id }) => id === customerId);
    if (!customer) throw new Error(`There is no customer ${customerId}.`);
    if (seats) customer.type = "team";
    return add(this.subscriptions, {
      seats,
      metadata: {},
      id: randomUUID(),
      customer_id: customerId,
      customer,
      product,
      status: "active",
      created_at: now(),
      current_period_end: new Date(Date.now() + 30 * 86_400_000).toISOString(),
      cancel_at_period_end: false,
      ends_at: null,
      ended_at: null,
    });
  }

  #change(id: string | undefined, from: string[], change: Partial<Subscription>): Answer {
    const running = this.subscriptions.find((each) => each.id === id && !each.ended_at);
    const isEnding = running?.cancel_at_period_end && !change.ended_at;
    if (!running || isEnding || !from.includes(running.status)) {
      return [403, { error: "AlreadyCanceledSubscription" }];
    }
    return found(Object.assign(running, change));
  }

  #createProduct({ metadata = {}, prices = [], recurring_interval = "month" }: Params): Product {
    const stored = prices.flatMap((price): Price | [] => {
      const common = { price_currency: price.price_currency ?? "usd", is_archived: false };
      if (price.amount_type === "fixed") return { ...price, ...common };
      if (price.amount_type !== "seat_based") return [];
      const seat_tiers = { ...price.seat_tiers, minimum_seats: 1, maximum_seats: null };
      return { ...price, ...common, seat_tiers };
    });
    return Object.assign(this.sell("", 0), { metadata, recurring_interval, prices: stored });
  }

  #createCustomer({ email = null, external_id, type, owner }: Params): Answer {
    const isTaken = (each: Customer) =>
      (email !== null && each.email === email) || each.external_id === external_id;
    const ownerEmail = owner?.email ?? email;
    if (!ownerEmail || this.customers.some((each) => !each.deleted_at && isTaken(each)))
      return invalid;
    const id = randomUUID();
    add(this.members, { id: randomUUID(), customer_id: id, email: ownerEmail, role: "owner" });
    const fields = { id, email, external_id, deleted_at: null };
    return found(add(this.customers, { ...fields, type: type ?? "individual" }));
  }

  #memberAnswer(
    method: string,
    customer_id: string,
    id: string | undefined,
    params: Params,
  ): Answer {
    const members = this.membersOf(customer_id);
    const member = members.find((each) => each.id === id);
    const role = params.role ?? "member";
    if (method === "GET") return page(members, params);
    if (method === "POST") {
      const fresh = { id: randomUUID(), customer_id, email: params.email ?? "", role };
      return found(members.find(({ email }) => email === fresh.email) ?? add(this.members, fresh));
    }
    if (!member) return found(undefined);
    if (member.role === "owner") return invalid;
    if (method === "DELETE") return found(this.members.splice(this.members.indexOf(member), 1));
    for (const each of members)
      if (each.role === role && role === "owner") each.role = "billing_manager";
    return found(Object.assign(member, { role }));
  }

  #answer(route: string, params: Params): Answer {
    const [, method, owner, member] = /^(\w+) .*\/(.{36})\/members\/?(.+)?$/.exec(route) ?? [];
    if (method && owner) return this.#memberAnswer(method, owner, member, params);
    const id = /[\w-]{32,36}$/.exec(route)?.[0];
    const customers = this.customers.filter((each) => !each.deleted_at);
    const customer = customers.find((each) => each.id === (id ?? params.customer_id));
    switch (id ? route.replace(id, ":id") : route) {
      case "GET /v1/products/": {
        const key = params["metadata[lookup_key]"];
        const offered = this.products.filter((p) => params.is_archived !== `${!p.is_archived}`);
        return page(
          offered.filter(({ metadata }) => metadata.lookup_key === key),
          params,
        );
      }
      case "POST /v1/products/":
        return found(this.#createProduct(params));
      case "POST /v1/customers/":
        return this.#createCustomer(params);
      case "GET /v1/customers/external/:id":
        return found(customers.find((each) => each.external_id === id));
      case "GET /v1/customers/:id":
        return found(customer);
      case "PATCH /v1/customers/:id":
        return found(customer && Object.assign(customer, { email: params.email }));
      case "DELETE /v1/customers/:id":
        return found(customer && Object.assign(customer, { deleted_at: now() }));
      case "GET /v1/subscriptions/":
        return page(
          this.subscriptions.filter((each) => each.customer_id === customer?.id),
          params,
        );
      case "DELETE /v1/subscriptions/:id":
        return this.#change(id, [...billable, "paused"], { status: "canceled", ended_at: now() });
      case "PATCH /v1/subscriptions/:id":
        return this.#change(id, billable, params.seats ? { seats: params.seats } : ending);
      case "POST /v1/checkouts/":
        this.checkouts.push(params);
        return found({
          url: `https://checkout.invalid/${customer?.id}`,
        } satisfies Partial<models.Checkout>);
      case "POST /v1/customer-sessions/":
        if (customer?.type === "team" && !params.member_id) return invalid;
        return found({
          customer_portal_url: `https://portal.invalid/${customer?.id}`,
        } satisfies Partial<models.CustomerSession>);
      default:
        return [404, { detail: "Not Found" }];
    }
  }
}

const billable = ["active", "trialing", "past_due"];
const ending = { cancel_at_period_end: true };
const invalid: Answer = [422, { error: "PolarRequestValidationError", detail: [] }];
const now = () => new Date().toISOString();

function add<T>(records: T[], record: NoInfer<T>): T {
  records.push(record);
  return record;
}

function found(record: object | undefined): Answer {
  const missing: models.ResourceNotFound = { error: "ResourceNotFound", detail: "Not found" };
  return record ? [200, record] : [404, missing];
}

function page(all: object[], params: Params): Answer {
  const [number, size] = [Number(params.page ?? 1), Number(params.limit ?? 10)];
  const pagination: models.Pagination = {
    total_count: all.length,
    max_page: Math.ceil(all.length / size),
  };
  return [200, { items: all.slice((number - 1) * size, number * size), pagination }];
}
