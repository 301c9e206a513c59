/** The whole chain: Drizzle's message names the statement, and its cause says what was wrong. */
export function explainError(error: unknown): string {
  // Node reports a refused connection to a host with several addresses with no message of its own.
  if (error instanceof AggregateError) return error.errors.map(explainError).join("\n");
  if (!(error instanceof Error)) return String(error);
  const message = error.message.replace(/\s*params: $/, "");
  return error.cause ? `${message}\n${explainError(error.cause)}` : message;
}
