export const authEvents = {
  user_signed_up: {
    description: "An account was created.",
    properties: { method: "string" },
  },
  user_signed_in: {
    description: "An existing user signed in. Not sent for the session that a sign-up starts.",
    properties: { method: "string" },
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
