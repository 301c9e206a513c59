format: 1
name: posthog
version: 1.3.0
summary: Product analytics with a typed event catalogue
description: >-
  Sends page views and product events to PostHog from the browser and the server. Every event is declared in one
  catalogue, so a misspelt name fails the type check and the product-analyst agent knows what each event means.
  URLs lose their tokens before they leave, and without a key the browser never downloads the SDK.
category: analytics
order: 60
provides: [analytics]
requires: [guard]
minimum: {nextjs: 1.3.0}
options:
  region: {choices: [us, eu], default: us, prompt: "Where is your PostHog project?"}
detect:
  dependencies: [posthog-js, posthog-node]
  packages:
    javascript: ["@posthog/*", posthog-react-native]
    python: [posthog]
    go: [github.com/posthog/posthog-go]
    ruby: [posthog-ruby, posthog-rails]
    php: [posthog/posthog-php]
    rust: [posthog-rs]
    jvm: [com.posthog*]
    dotnet: [PostHog*]
    elixir: [posthog]
shared: [docs/onboard.md]
seed: [docs/solutions]
when:
  app/scripts/checks: .Has.nextjs
  layer/dot_claude/skills/add-event: .App
  layer/docs/solutions: .App
  app/src/lib/posthog/catalogue.test.ts: .Has.nextjs
  app/src/lib/posthog/client.test.ts: .Has.nextjs
  app/src/lib/posthog/scrub.test.ts: .Has.nextjs
  app/src/lib/posthog/server.sandbox.test.ts: .Has.nextjs
  app/src/lib/posthog/server.test.ts: .Has.nextjs
  app/src/lib/posthog/testing.ts: .Has.nextjs
app:
  requires: [nextjs]
  seed: [src/lib/posthog/events.ts]
  defines:
    events:
      summary: Events that other batteries send, as plain data for the catalogue
      file: src/generated/events.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        export const batteryEvents = {
        {{range .Entries}}  ...{{.import}},
        {{end}}} as const;
    lostEventReporters:
      summary: Server functions that report an event that was not delivered. With none, as in an app that is not ours, it is logged
      file: src/generated/lost-event-reporters.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        export function reportLostEvent(error: unknown, summary: string): void {
        {{range .Entries}}  {{.import}}(error, summary);
        {{else}}  console.error(summary, error);
        {{end}}}
  slots:
    lintImports:
      - from: "posthog-js posthog-js/** posthog-node @posthog/**"
        allowedIn: "src/lib/posthog/**"
        message: "EVT-1: the SDK checks no name and scrubs nothing. Declare the event, and send it with track or trackOnServer."
    providers: [{import: AnalyticsProvider, from: "@/lib/posthog/provider"}]
    userObservers: [{import: setAnalyticsUser, from: "@/lib/posthog/client"}]
    eventSinks: [{import: sendToPostHog, from: "@/lib/posthog/server"}]
    env:
      - name: NEXT_PUBLIC_POSTHOG_KEY
        service: PostHog
        unsafe: ^ph[xs]_
        because: It is a private key, and every browser is sent it. Use the project token (phc_...).
        note: The project token (phc_...) from PostHog's project settings. Empty sends nothing.
      - name: NEXT_PUBLIC_POSTHOG_HOST
        local: "https://{{.Options.region}}.i.posthog.com"
        service: PostHog
        note: Where events go. It must match the project's region.
