format: 1
name: posthog
version: 1.0.0
summary: Product analytics with a typed event catalogue
description: >-
  Sends page views and product events to PostHog from the browser and the server. Every event is declared in one
  catalogue, so a misspelt name fails the type check and the product-analyst agent knows what each event means.
  URLs lose their tokens before they leave, and without a key the browser never downloads the SDK.
category: analytics
order: 60
provides: [analytics]
requires: [guard]
options:
  region: {choices: [us, eu], default: us, prompt: Where is your PostHog project?}
detect:
  dependencies: [posthog-js, posthog-node]
app:
  requires: [nextjs]
