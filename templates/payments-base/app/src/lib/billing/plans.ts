// These are examples: replace the names, prices and features with your own. Nothing enforces a
// feature until your code checks `currentPlan(userId)`.
import type { PaidPlan, Plan } from "./plan-types";

/** What everybody has without a subscription. */
export const freePlan: Plan = {
  id: "free",
  name: "Free",
  description: "For trying things out.",
  features: ["The core features", "One project", "Community support"],
};

export const paidPlans: readonly PaidPlan[] = [
  {
    id: "pro",
    name: "Pro",
    description: "For everyday work.",
    features: ["Everything in Free", "Unlimited projects", "Email support"],
    highlighted: true,
    price: { lookupKey: "pro_monthly", amount: 1200, currency: "usd", interval: "month" },
  },
  {
    id: "business",
    name: "Business",
    description: "For work that others depend on.",
    features: ["Everything in Pro", "Higher limits", "Priority support"],
    price: { lookupKey: "business_monthly", amount: 4900, currency: "usd", interval: "month" },
  },
];
