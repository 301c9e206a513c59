/** `keysPerUser` holds where the user's plan has no `apiKeys` limit. */
export const keyLimits = { nameMax: 60, keysPerUser: 25 } as const;

/** Calls to the API, over all of a user's keys. The window is in seconds. */
export const callLimit = { max: 300, window: 60 };

/** What a user can choose from. */
export const lifetimes = [
  { id: "7", label: "In 7 days", days: 7 },
  { id: "30", label: "In 30 days", days: 30 },
  { id: "90", label: "In 90 days", days: 90 },
  { id: "365", label: "In a year", days: 365 },
  { id: "never", label: "Never", days: null },
] as const;

export const defaultLifetime: (typeof lifetimes)[number]["id"] = "90";
