type Sdk = typeof import("./browser-sdk");

let loading: Promise<Sdk> | undefined;

function withSdk(action: (sdk: Sdk) => void): void {
  loading?.then(action).catch((error: unknown) => console.warn("Sentry was not reached.", error));
}

/** Downloads the SDK beside the page, and only if there is a DSN. */
export function startBrowserReporting(): void {
  if (process.env.NEXT_PUBLIC_SENTRY_DSN) {
    // Hydration fails before the SDK has arrived to listen, so these stand in for it until then.
    const early = new AbortController();
    const hold = (error: unknown) =>
      withSdk((sdk) => sdk.captureException(error, { mechanism: { handled: false } }));
    window.addEventListener("error", (event) => hold(event.error ?? event.message), early);
    window.addEventListener("unhandledrejection", (event) => hold(event.reason), early);

    loading = import("./browser-sdk")
      .finally(() => early.abort())
      .then((sdk) => {
        sdk.startSentry();
        return sdk;
      });
    // Reports a failed download once, even if no error ever follows.
    withSdk(() => {});
  }
}

/** For an error that an error boundary or your own code has caught. */
export function reportBrowserError(error: unknown): void {
  // A digest marks the blanked copy of an error that the server has already reported.
  if (error instanceof Error && "digest" in error && error.digest) return;
  withSdk((sdk) => sdk.captureException(error));
}

/** Lets Sentry count the people that an error affects, by id alone. Pass null on sign-out. */
export function setReportingUser(userId: string | null): void {
  withSdk((sdk) => sdk.setUser(userId ? { id: userId } : null));
}
