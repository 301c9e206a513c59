/** For each user. The server enforces these, and the form repeats the size to object sooner. */
export const limits = { maxBytes: 25_000_000, maxFiles: 100 };
