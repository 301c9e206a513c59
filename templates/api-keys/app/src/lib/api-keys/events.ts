export const apiKeyEvents = {
  api_key_created: {
    description: "A user created an API key.",
    properties: { lifetime: "string" },
  },
  api_key_revoked: {
    description: "A user revoked one of their API keys.",
    properties: {},
  },
} as const;
