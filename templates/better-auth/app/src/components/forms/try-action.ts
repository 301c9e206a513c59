import { unstable_isUnrecognizedActionError, unstable_rethrow } from "next/navigation";

/**
 * Calls a server action from the browser, and turns a failed request into a message to show in
 * place. Left to throw, the failure would replace the whole page with the error page.
 */
export async function tryAction<Result>(
  call: () => Promise<Result>,
): Promise<Result | { error: string }> {
  try {
    return await call();
  } catch (error) {
    // An action's redirect() or notFound() arrives as an error, which is Next's to handle.
    unstable_rethrow(error);
    return { error: explain(error) };
  }
}

function explain(error: unknown): string {
  if (unstable_isUnrecognizedActionError(error)) {
    return "This page is out of date. Reload it and try again.";
  }
  // Next adds a digest to an error that was thrown on the server.
  if (error instanceof Error && "digest" in error) {
    return "That did not go through, because of a fault on our side. Try again in a moment.";
  }
  return "That did not go through. Check your connection and try again.";
}
