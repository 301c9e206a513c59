// These are examples: replace the names, prices, limits and features with your own. The names in
// `limits` and `unlocks` are in src/lib/plan-limits. A limit whose battery is not installed is ignored.
import type { PaidPlan, Plan } from "./plan-types";

/** What everybody has without a subscription. */
export const freePlan: Plan = {
  id: "free",
  name: "Free",
  description: "For trying things out.",
  features: ["The core features", "Community support"],
  limits: { projects: 3, files: 10, chatMessagesPerDay: 20, apiKeys: 3, teamMembers: 3 },
};

/** From the lowest to the highest. Somebody who has several, through their teams, gets the last. */
export const paidPlans: readonly PaidPlan[] = [
  {
    id: "pro",
    name: "Pro",
    description: "For everyday work.",
    features: ["Everything in Free", "Data export", "Email support"],
    limits: { projects: 50, files: 100, chatMessagesPerDay: 100, apiKeys: 10, teamMembers: 5 },
    unlocks: ["export"],
    highlighted: true,
    price: { lookupKey: "pro_monthly", amount: 1200, currency: "usd", interval: "month" },
    yearlyPrice: { lookupKey: "pro_yearly", amount: 12000 },
    trialDays: 14,
  },
  {
    id: "business",
    name: "Business",
    description: "For work that others depend on.",
    features: ["Everything in Pro", "Priority support"],
    limits: { projects: 500, files: 1000, chatMessagesPerDay: 300, apiKeys: 25, teamMembers: 200 },
    unlocks: ["export"],
    price: {
      lookupKey: "business_monthly",
      amount: 4900,
      currency: "usd",
      interval: "month",
      perSeat: true,
    },
    yearlyPrice: { lookupKey: "business_yearly", amount: 49000 },
  },
];
