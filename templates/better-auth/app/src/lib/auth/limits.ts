/** The server enforces these. The forms repeat them so that the browser can object sooner. */
export const limits = {
  nameMax: 100,
  emailMax: 254,
  imageUrlMax: 2048,
  passwordMin: 8,
  passwordMax: 128,
  bodyBytes: 100_000,
} as const;

/** For each account, wherever the requests come from. A window is in seconds. */
export const attemptLimits = {
  passwords: { max: 10, window: 15 * 60 },
  /** Links of one purpose to one address. The window is no longer than a reset link lasts. */
  emails: { max: 5, window: 60 * 60 },
} as const;

/** For this long after signing in, a user can make the changes that ask for a recent sign-in. */
export const RECENT_SIGN_IN_SECONDS = 10 * 60;

/** In seconds. The emails and pages say "an hour" and "a day". */
export const linkLifetimes = {
  reset: 60 * 60,
  /** A link that proves an address. */
  opens: 24 * 60 * 60,
  /** For this long, signing in with the password from an unfinished sign-up sends a new link. */
  remembered: 30 * 24 * 60 * 60,
} as const;
