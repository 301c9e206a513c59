// Against a real Stripe sandbox, with the prices of plans.ts in it. See docs/onboard.md.
import { randomUUID } from "node:crypto";
import { expect, vi } from "vitest";
import { paidPlans } from "@/lib/billing/plans";
import { sandboxTest } from "@/lib/sandbox-test";
import { getStripe } from "./client";
import { stripeProvider as provider } from "./provider";

sandboxTest("Stripe sells, reports and cancels a plan", ["STRIPE_SECRET_KEY"], async () => {
  const isSandboxKey = /^[rs]k_test_/.test(process.env.STRIPE_SECRET_KEY ?? "");
  if (!isSandboxKey) throw new Error("SANDBOX_STRIPE_SECRET_KEY must be a sandbox key (sk_test_).");
  vi.stubEnv("STRIPE_WEBHOOK_SECRET", "not used here");
  const [plan] = paidPlans;
  if (!plan) throw new Error("plans.ts has no paid plan to sell.");

  const price = await provider.findPrice(plan.price);
  const id = randomUUID();
  const user = { id, email: `${id}@example.com`, emailVerified: true };
  const customer = await provider.createCustomer(user);
  const back = "http://localhost:3000/billing";
  const order = { price: plan.price, quantity: 1, trialDays: 7, successUrl: back, cancelUrl: back };
  try {
    expect(await provider.openCheckout(customer, { ...order, priceId: price })).toMatch(/^https:/);
    await provider.closeCheckouts?.(customer);
    expect(await provider.openPortal(customer, user, back)).toMatch(/^https:/);

    // What paying in Checkout does, with one of Stripe's test cards.
    const card = await getStripe().paymentMethods.attach("pm_card_visa", { customer });
    const subscription = await getStripe().subscriptions.create({
      customer,
      items: [{ price }],
      default_payment_method: card.id,
    });
    await provider.setQuantity(subscription.id, 2);
    await provider.cancelSubscription(subscription.id, "at period end");
    expect(await provider.fetchSubscriptions(customer)).toMatchObject([
      {
        status: "active",
        quantity: 2,
        lookupKey: plan.price.lookupKey,
        cancelAt: expect.any(Date),
      },
    ]);
  } finally {
    await provider.deleteCustomer(customer);
  }
  expect(await provider.fetchSubscriptions(customer)).toBeUndefined();
});
