format: 1
name: sentry
version: 1.0.0
summary: Error reports from the server and the browser, with personal data scrubbed
description: >-
  Reports uncaught errors to Sentry from the server and the browser. Cookies, request bodies, query strings, email
  addresses and SQL parameters are removed before a report leaves the process. Without a DSN the SDK is never
  loaded, and the build contacts Sentry only when you give it a token for source maps.
category: monitoring
order: 65
provides: [monitoring]
detect:
  dependencies: ["@sentry/nextjs", "@sentry/node", "@sentry/react", "@sentry/browser"]
  files: [.sentryclirc, sentry.properties]
app:
  requires: [nextjs]
