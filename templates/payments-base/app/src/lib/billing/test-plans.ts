// The tests' own plans, so that editing the real ones does not break them.
import type { PaidPlan, Plan } from "./plan-types";

const words = { description: "For tests.", features: [] };
const monthly = { currency: "usd", interval: "month" } as const;

export const freePlan: Plan = { ...words, id: "free", name: "Free", limits: { teamMembers: 3 } };

export const paidPlans: readonly PaidPlan[] = [
  {
    ...words,
    id: "small",
    name: "Small",
    limits: { teamMembers: 4 },
    price: { ...monthly, lookupKey: "small", formerLookupKeys: ["small_1"], amount: 500 },
    yearlyPrice: { lookupKey: "small_yearly", amount: 5000 },
    trialDays: 7,
  },
  {
    ...words,
    id: "large",
    name: "Large",
    limits: { teamMembers: Infinity },
    price: {
      ...monthly,
      lookupKey: "large",
      formerLookupKeys: ["flat"],
      amount: 900,
      perSeat: true,
    },
  },
];
