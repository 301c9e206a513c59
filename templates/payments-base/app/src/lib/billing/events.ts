export const billingEvents = {
  checkout_started: {
    description: "A user was sent to the payment provider's checkout.",
    properties: { plan: "string" },
  },
  subscription_started: {
    description: "A subscription began to grant a plan: paid, on trial, or back from unpaid.",
    properties: { plan: "string" },
  },
  subscription_changed: {
    description: "A subscription moved from one paid plan to another.",
    properties: { plan: "string", previous_plan: "string" },
  },
  subscription_ended: {
    description:
      "A subscription stopped granting its plan. Not sent when a later end is scheduled.",
    properties: { plan: "string" },
  },
} as const;
