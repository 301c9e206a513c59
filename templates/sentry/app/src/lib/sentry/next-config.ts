import { createRequire } from "node:module";
import type { NextConfig } from "next";

/** Leaves the build alone, and offline, unless there is both a DSN and a token to upload with. */
export function withSourceMapUpload(config: NextConfig): NextConfig {
  if (!process.env.NEXT_PUBLIC_SENTRY_DSN || !process.env.SENTRY_AUTH_TOKEN) return config;
  // Loaded only here, or every `dev` and `build` would wait for it.
  const require = createRequire(import.meta.url);
  const sentry: typeof import("@sentry/nextjs/config") = require("@sentry/nextjs/config");
  return sentry.withSentryConfig(config, {
    authToken: process.env.SENTRY_AUTH_TOKEN,
    org: process.env.SENTRY_ORG,
    project: process.env.SENTRY_PROJECT,
    telemetry: false,
    // Left in the build, the maps would publish the app's source.
    sourcemaps: { delete: true },
    // That hook only starts traces, which are off.
    suppressOnRouterTransitionStartWarning: true,
  });
}
