/**
 * For each user. The server enforces these, and the form repeats the size to object sooner.
 * `maxFiles` holds where the user's plan has no `files` limit.
 */
export const limits = { maxBytes: 25_000_000, maxFiles: 100 };
