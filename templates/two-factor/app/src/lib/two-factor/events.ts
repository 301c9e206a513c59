export const twoFactorEvents = {
  two_factor_turned_on: {
    description: "A user set up an authenticator app, and entered its first code.",
    properties: {},
  },
  two_factor_turned_off: {
    description: "A user turned two-factor authentication off.",
    properties: {},
  },
} as const;
