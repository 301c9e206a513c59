// Stripe for a browser: the app's own mock of the API, with a checkout page, a portal page and
// signed webhooks. It runs in the app's folder, with the app's environment.
import { createHmac } from "node:crypto";
import { createServer } from "node:http";

const { MockStripe } = await import(`${process.cwd()}/src/lib/stripe/mock-api.ts`);
const { APP_URL, PAGES_PORT, STRIPE_MOCK_PORT, STRIPE_WEBHOOK_SECRET } = process.env;

const stripe = new MockStripe();
stripe.checkoutOrigin = `http://127.0.0.1:${PAGES_PORT}/checkout`;
stripe.portalOrigin = `http://127.0.0.1:${PAGES_PORT}/portal`;

async function notify(subscription) {
  const body = JSON.stringify({ type: "customer.subscription.updated", data: { object: subscription } });
  const time = Math.floor(Date.now() / 1000);
  const signature = createHmac("sha256", STRIPE_WEBHOOK_SECRET).update(`${time}.${body}`).digest("hex");
  const headers = { "stripe-signature": `t=${time},v1=${signature}` };
  const { status } = await fetch(`${APP_URL}/api/stripe/webhook`, { method: "POST", headers, body });
  if (status !== 204) throw new Error(`The webhook was answered with ${status}.`);
}

const keyOf = (session) => stripe.prices.find(({ id }) => id === stripe.paramsOf(session)["line_items[0][price]"]).lookup_key;

const pages = {
  checkout: (id) => `Checkout for ${keyOf(id)} <a id="pay" href="/pay/${id}">Pay</a>`,
  portal: () => "Portal",
  pay(id, response) {
    stripe.pay(id);
    response.writeHead(303, { location: stripe.paramsOf(id).success_url });
  },
  // Changes the newest subscription, as Stripe would after a failed payment.
  async set(status) {
    await notify(Object.assign(stripe.subscriptions.at(-1), { status }));
    return `Now ${status}`;
  },
  subscriptions: () =>
    `[${stripe.subscriptions.map((each) => each.status + (each.cancel_at_period_end ? " until the period ends" : "")).join(", ")}]`,
};

await stripe.start(Number(STRIPE_MOCK_PORT));
createServer(async (request, response) => {
  const [, page, argument] = request.url.split("/");
  response.setHeader("content-type", "text/html");
  response.end(await pages[page]?.(argument, response));
}).listen(Number(PAGES_PORT), "127.0.0.1");
