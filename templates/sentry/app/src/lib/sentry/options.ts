import type { BrowserOptions, ExhaustiveDataCollection, NodeOptions } from "@sentry/nextjs";
import { scrubEvent } from "./scrub-event";

// The SDK collects all of this by default. When an upgrade adds a kind, the type check fails here.
const dataCollection = {
  userInfo: false,
  cookies: false,
  httpHeaders: { request: { allow: ["user-agent"] }, response: false },
  httpBodies: [],
  urlQueryParams: false,
  graphQL: { document: false, variables: false },
  genAI: { inputs: false, outputs: false },
  mcp: { inputs: false, outputs: false },
  databaseQueryData: false,
  queues: false,
  stackFrameVariables: false,
  frameContextLines: 5,
} satisfies ExhaustiveDataCollection;

/** What these send does not pass through `beforeSend`. */
const UNSCRUBBED = ["BrowserTracing", "BrowserSession", "ProcessSession"];

/** What the server and the browser have in common. */
export const sentryOptions = {
  dataCollection,
  beforeSend: scrubEvent,
  integrations: (defaults) => defaults.filter(({ name }) => !UNSCRUBBED.includes(name)),
  // Otherwise requests to other services gain headers that name the route being served.
  tracePropagationTargets: [],
  sendClientReports: false,
} satisfies BrowserOptions & NodeOptions;
