// Makes every call that the app makes to Stripe, against the app's mock. Then it sends the same
// requests to Stripe's own stripe-mock, which checks them against the API's specification, and
// compares the answers' fields. It runs in the app's folder, and prints each route and each problem.
const { MockStripe } = await import(`${process.cwd()}/src/lib/stripe/mock-api.ts`);
const { stripeProvider: provider } = await import(`${process.cwd()}/src/lib/stripe/provider.ts`);
const [official] = process.argv.slice(2);

const ours = new MockStripe();
process.env.STRIPE_MOCK_PORT = await ours.start();

async function makeEveryCall() {
  const price = { lookupKey: "pro", amount: 500, currency: "usd", interval: "month", perSeat: true };
  const plan = { name: "Pro", price };
  await provider.sandbox().createPrice(plan, price);
  await provider.sandbox().createPrice(plan, { ...price, lookupKey: "pro_yearly", interval: "year" });
  const priceId = await provider.findPrice(price);
  const owner = { id: "1", email: "a@example.com", emailVerified: true };
  await provider.createCustomer(owner, { id: "2", name: "Engines" });
  const customer = await provider.createCustomer(owner);
  await provider.updateEmail(customer, { email: "b@example.com", emailVerified: true });
  await provider.setOwners(customer, [owner]);
  const back = process.env.APP_URL;
  await provider.openPortal(customer, owner, back);
  await provider.openCheckout(customer, { priceId, price, quantity: 3, trialDays: 14, successUrl: back, cancelUrl: back });
  // Twice at once, so that the second finds the session closed and looks it up.
  await Promise.all([provider.closeCheckouts(customer), provider.closeCheckouts(customer)]);

  const renewing = Object.assign(ours.subscribe(customer, "pro"), { schedule: "sub_sched_1" });
  ours.bill(renewing, { status: "open" });
  const debit = Object.assign(ours.subscribe(customer, "pro"), { status: "incomplete" });
  ours.payments.push({ invoice: debit.latest_invoice.id, payment: { payment_intent: { status: "processing" } } });
  await provider.fetchSubscriptions(customer);
  await provider.setQuantity(renewing.id, 2);
  await provider.cancelSubscription(renewing.id, "at period end");
  await provider.cancelSubscription(renewing.id, "now");
  await provider.deleteCustomer(customer);
}

function sendToOfficial(route, params) {
  const [method, path] = route.split(" ");
  const form = new URLSearchParams(params);
  const headers = { authorization: `Bearer ${process.env.STRIPE_SECRET_KEY}` };
  return method === "POST"
    ? fetch(official + path, { method, headers, body: form })
    : fetch(`${official}${path}?${form}`, { method, headers });
}

/** The fields of our answer that theirs lacks, or has with another type. Null fits any type. */
function differences(our, their, path) {
  if (their === undefined) return [`${path} does not exist`];
  // The keys of metadata are ours to choose.
  if (our === null || path.endsWith(".metadata")) return [];
  if (their === null) return typeof our === "object" ? [`${path} cannot be compared`] : [];
  if (typeof our !== typeof their) return [`${path} is a ${typeof their}`];
  if (typeof our !== "object") return [];
  if (Array.isArray(our)) return our.flatMap((each) => differences(each, their[0], `${path}[]`));
  return Object.keys(our).flatMap((key) => differences(our[key], their[key], `${path}.${key}`));
}

await makeEveryCall();
ours.stop();
// A made-up parameter and a made-up field show that both checks can fail.
ours.requests.push(
  { route: "POST /v1/customers", params: { invented: "1" }, answer: {} },
  { route: "POST /v1/customers", params: {}, answer: { invented: 1 } },
);
for (const { route, params, answer } of ours.requests.filter((request) => !request.answer.error)) {
  const response = await sendToOfficial(route, params);
  const theirs = await response.json();
  const problems = response.ok ? differences(answer, theirs, "answer") : [`${Object.keys(params)}: ${theirs.error.message}`];
  console.log(`checked ${route.replace(/\b[a-z_]+_\d+/, ":id")}`);
  for (const problem of problems) console.log(`problem ${route}: ${problem}`);
}
