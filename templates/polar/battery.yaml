format: 1
name: polar
version: 1.2.0
summary: Subscriptions with Polar as merchant of record, its portal and a verified webhook
description: >-
  A pricing page, checkout, the customer portal and a billing page on Polar, which sells as merchant of record and so
  handles sales tax. The webhook verifies each signature and then copies the customer's current state, so repeated,
  concurrent and late events all end in the same rows. It uses Polar's sandbox unless told otherwise, and until its keys
  are set it sends nothing, and a local stand-in takes its place. Polar's SDK declares Node.js 22 or later, so npm warns on 20.
category: payments
order: 45
provides: [payments]
requires: [payments-base, guard]
detect:
  dependencies: ["@polar-sh/sdk", "@polar-sh/nextjs", "@polar-sh/better-auth"]
  packages: {python: [polar-sdk], go: [github.com/polarsource/polar-go], php: [polar-sh/sdk]}
minimum: {nextjs: 1.3.0, payments-base: 1.2.0}
upgrade:
  "1.2.0": |
    For teams and for prices per seat, the Polar token also needs the scopes members:read and members:write.
  "1.1.0": |
    Polar removes API version 2026-10 in April 2027. Set each webhook endpoint in Polar to 2027-01, and import the SDK from @/lib/polar/sdk in your own code.
    A deployed app now needs POLAR_ENVIRONMENT, set to production or sandbox.
shared: [docs/onboard.md]
seed: [docs/solutions]
app:
  requires: [nextjs, ui, database, auth, payments-base]
  removal: >-
    Polar goes on charging subscribers, and the app no longer hears of it. Cancel or move them there before you deploy.
  slots:
    paymentProvider: [{import: polarProvider, from: "@/lib/polar/provider"}]
    vendorMock: [{import: mockPolar, from: "@/lib/polar/testing"}]
    env:
      - {name: POLAR_ACCESS_TOKEN, service: Polar, note: "An organization access token, from the settings at sandbox.polar.sh."}
      - {name: POLAR_WEBHOOK_SECRET, service: Polar, note: "Locally, the one that `polar webhook listen` prints."}
      - {name: POLAR_ENVIRONMENT, deployed: required, choices: [production, sandbox], sandbox: ^sandbox$, note: "Where the token is from: production for real payments, or sandbox."}
