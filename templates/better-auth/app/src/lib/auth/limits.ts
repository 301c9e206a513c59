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
  /** No longer than a link lasts, so that somebody who is refused has one that works. */
  resetEmails: { max: 5, window: 60 * 60 },
} as const;
