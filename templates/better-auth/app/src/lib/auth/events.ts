export const authEvents = {
  user_signed_up: {
    description:
      "An account was created. With a password and a mailer, its link is still unopened.",
    properties: { method: "string" },
  },
  user_signed_in: {
    description:
      "An existing user signed in. Not sent for the session that a sign-up or a confirmation link starts.",
    properties: { method: "string" },
  },
  sign_in_method_added: {
    description: "A user added a way to sign in to an account that they already had.",
    properties: { method: "string" },
  },
  sign_in_method_removed: {
    description: "A user removed one of their ways to sign in.",
    properties: { method: "string" },
  },
  email_verified: {
    description: "A user proved an address, their first or a new one, by opening its link.",
    properties: {},
  },
  password_reset: {
    description: "A user chose a new password through an emailed link.",
    properties: {},
  },
  account_deleted: {
    description: "A user deleted their own account.",
    properties: {},
  },
} as const;
