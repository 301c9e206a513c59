import { type CaptureResult, posthog } from "posthog-js";
import type { PostHogConfig } from "./config";
import { scrubProperties } from "./scrub";

function scrubEvent(event: CaptureResult | null): CaptureResult | null {
  if (!event) return null;
  return {
    ...event,
    properties: scrubProperties(event.properties),
    $set: event.$set && scrubProperties(event.$set),
    $set_once: event.$set_once && scrubProperties(event.$set_once),
  };
}

/** Only client.ts imports this, lazily, which keeps the SDK out of the page's own bundle. */
export function startPostHog({ key, host }: PostHogConfig) {
  posthog.init(key, {
    api_host: host,
    before_send: scrubEvent,
    person_profiles: "identified_only",
    // The SDK stores the first address unscrubbed. In a cookie it would travel with requests.
    persistence: "localStorage",
    // The catalogue is the whole list of what is sent. These also read text from the page.
    autocapture: false,
    capture_pageview: false,
    capture_pageleave: false,
    disable_session_recording: true,
    disable_external_dependency_loading: true,
    // A request for flags carries the first address and does not pass through before_send.
    // This also stops settings in PostHog's dashboard from switching on more capture.
    advanced_disable_flags: true,
  });
  return posthog;
}
