/** The server enforces these. The forms repeat them so that the browser can object sooner. */
export const limits = { nameMax: 100, passwordMin: 8, passwordMax: 128 } as const;
