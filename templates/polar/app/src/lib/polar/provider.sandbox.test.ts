// Against Polar's real sandbox, with the products of plans.ts in it. See docs/onboard.md.
import { randomUUID } from "node:crypto";
import { expect, vi } from "vitest";
import { paidPlans } from "@/lib/billing/plans";
import { UnknownCustomerError } from "@/lib/billing/provider";
import { sandboxTest } from "@/lib/sandbox-test";
import { polarProvider as provider } from "./provider";

// Polar checks that an address can receive mail, so the test needs a real one.
const keys = ["POLAR_ACCESS_TOKEN", "POLAR_CUSTOMER_EMAIL"];

sandboxTest(
  "Polar makes a customer, opens checkout and the portal, and deletes",
  keys,
  async () => {
    vi.stubEnv("POLAR_ENVIRONMENT", "sandbox");
    vi.stubEnv("POLAR_WEBHOOK_SECRET", "not used here");
    const [plan] = paidPlans;
    if (!plan) throw new Error("plans.ts has no paid plan to sell.");

    const product = await provider.findPrice(plan.price);
    const id = randomUUID();
    const email = (process.env.POLAR_CUSTOMER_EMAIL ?? "").replace("@", `+${id.slice(0, 8)}@`);
    const user = { id, email, emailVerified: true };
    const customer = await provider.createCustomer(user);
    const back = "http://localhost:3000/billing";
    const order = {
      price: plan.price,
      quantity: 1,
      trialDays: 7,
      successUrl: back,
      cancelUrl: back,
    };
    try {
      expect(await provider.createCustomer(user)).toBe(customer);
      expect(await provider.openCheckout(customer, { ...order, priceId: product })).toMatch(
        /^https:/,
      );
      expect(await provider.openPortal(customer, user, back)).toMatch(/^https:/);
      expect(await provider.fetchSubscriptions(customer)).toEqual([]);
    } finally {
      await provider.deleteCustomer(customer);
    }
    await expect(provider.fetchSubscriptions(customer)).rejects.toThrow(UnknownCustomerError);
  },
);
