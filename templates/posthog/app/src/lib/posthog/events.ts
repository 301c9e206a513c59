import { batteryEvents } from "@/generated/events";
import type { Catalogue } from "./catalogue";

/**
 * Every event that the app may send. Name one object_verb in the past tense, and say in its
 * description exactly when it fires: whoever reads the numbers has nothing else to go by.
 */
export const events = {
  ...batteryEvents,
  $pageview: {
    description: "The browser showed a page, on first load or after the path changed.",
    properties: {},
  },
} as const satisfies Catalogue;
