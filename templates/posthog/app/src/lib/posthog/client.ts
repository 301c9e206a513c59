import type { startPostHog } from "./browser-sdk";
import type { EventName, EventProperties } from "./catalogue";
import { posthogConfig } from "./config";

type PostHog = ReturnType<typeof startPostHog>;

let loading: Promise<PostHog> | undefined;

/** Downloads the SDK on first use. Calls made in the meantime run afterwards, in order. */
function withPostHog(action: (posthog: PostHog) => void): void {
  const config = posthogConfig();
  // The key is spelt out so that, while it is empty, the bundler does not compile the SDK.
  if (!process.env.NEXT_PUBLIC_POSTHOG_KEY || !config || typeof window === "undefined") return;
  loading ??= import("./browser-sdk").then((sdk) => sdk.startPostHog(config));
  loading.then(action).catch((error: unknown) => console.warn("PostHog was not reached.", error));
}

/** Sends an event from the browser. It never throws, and does nothing until PostHog is set up. */
export function track<Name extends EventName>(name: Name, properties: EventProperties<Name>): void {
  if (typeof window === "undefined") return;
  // Read now: the visitor may be on another page by the time the SDK has loaded.
  const page = { $current_url: window.location.href, $pathname: window.location.pathname };
  const timestamp = new Date();
  withPostHog((posthog) => posthog.capture(name, { ...page, ...properties }, { timestamp }));
}

/** Ties this browser's events to a user's id, never their email. Pass null on sign-out. */
export function setAnalyticsUser(userId: string | null): void {
  withPostHog((posthog) => {
    const identified = posthog.get_property("$user_state") === "identified";
    // Resetting an anonymous visitor would count them as a new person each time.
    if (identified && posthog.get_distinct_id() !== userId) posthog.reset();
    if (userId) posthog.identify(userId);
  });
}
