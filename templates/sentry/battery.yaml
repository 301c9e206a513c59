format: 1
name: sentry
version: 1.3.0
summary: Error reports from the server and the browser, with personal data scrubbed
description: >-
  Reports errors to Sentry from the server and the browser. Cookies, request bodies, query strings, email
  addresses and SQL parameters are removed before a report leaves the process. Without a DSN the SDK is never
  loaded, and the build contacts Sentry only when you give it a token for source maps.
category: monitoring
order: 65
provides: [monitoring]
requires: [guard]
minimum: {nextjs: 1.3.0}
detect:
  dependencies: ["@sentry/nextjs", "@sentry/node", "@sentry/react", "@sentry/browser", "@sentry/vue", "@sentry/nuxt", "@sentry/svelte*", "@sentry/astro",
    "@sentry/angular", "@sentry/nestjs", "@sentry/remix", "@sentry/react-*", "@sentry/tanstackstart*", "@sentry/bun", "@sentry/cloudflare", "@sentry/electron"]
  files: [.sentryclirc, sentry.properties]
  packages:
    python: [sentry-sdk]
    go: [github.com/getsentry/sentry-go*]
    ruby: [sentry-ruby, sentry-rails]
    php: [sentry/*]
    rust: [sentry]
    jvm: [io.sentry*]
    dotnet: [Sentry*]
    elixir: [sentry]
  facts:
    setup: # where the SDK is started, if that file is not named after it
      text:
        "settings*.py": &sentry "(?i)sentry"
        settings/*.py: *sentry
        main.*: *sentry
        app.py: *sentry
        instrument*: *sentry
        Program.cs: *sentry
        runtime.exs: *sentry
        bootstrap/app.php: *sentry
        application.*: *sentry
shared: [docs/onboard.md]
seed: [docs/solutions]
when:
  app/scripts/checks: .Has.nextjs
  layer/docs/solutions: .App
  # Another app's config may be a kind of file that cannot import TypeScript.
  app/src/lib/sentry/next-config.ts: .Has.nextjs
  app/src/lib/sentry/next-config.test.ts: .Has.nextjs
  app/src/lib/sentry/scrub-text.test.ts: .Has.nextjs
  app/src/lib/sentry/server.sandbox.test.ts: .Has.nextjs
  app/src/lib/sentry/server.test.ts: .Has.nextjs
app:
  requires: [nextjs]
  slots:
    lintImports:
      - from: "@sentry/**"
        allowedIn: "src/lib/sentry/**"
        message: "ERR-1: this skips the app's reporting, and can put the SDK in a page's bundle. Use reportServerError or reportBrowserError."
    serverInit: [{import: startServerReporting, from: "@/lib/sentry/server", order: 10}]
    requestErrorHandlers: [{import: reportRequestError, from: "@/lib/sentry/server"}]
    serverErrorReporters: [{import: sendToSentry, from: "@/lib/sentry/server"}]
    clientInit: [{import: startBrowserReporting, from: "@/lib/sentry/client", order: 10}]
    errorReporters: [{import: reportBrowserError, from: "@/lib/sentry/client"}]
    userObservers: [{import: setReportingUser, from: "@/lib/sentry/client"}]
    nextConfig: [{import: withSourceMapUpload, from: "@/lib/sentry/next-config", order: 90}]
    env:
      - name: NEXT_PUBLIC_SENTRY_DSN
        service: Sentry
        note: The DSN from Client Keys in Sentry's project settings. Empty sends nothing.
