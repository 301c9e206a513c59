format: 1
name: stripe
version: 2.2.0
summary: Subscriptions with Stripe Checkout, the portal and a verified webhook
description: >-
  A pricing page, Checkout, the customer portal and a billing page. The webhook verifies each signature and then
  copies the customer's current state from Stripe, so repeated, concurrent and late events all end in the same rows.
  Until its keys are set it sends nothing, and a local stand-in takes its place.
category: payments
order: 45
provides: [payments]
default: true
requires: [payments-base, guard]
detect:
  dependencies: [stripe, "@stripe/stripe-js"]
  packages:
    javascript: ["@stripe/react-stripe-js"]
    python: [stripe, dj-stripe]
    go: [github.com/stripe/stripe-go*]
    ruby: [stripe]
    php: [stripe/stripe-php, laravel/cashier]
    rust: [async-stripe]
    jvm: [com.stripe*]
    dotnet: [Stripe.net]
    elixir: [stripity_stripe]
shared: [docs/onboard.md]
seed: [docs/solutions]
minimum: {nextjs: 1.3.0, payments-base: 1.2.0}
upgrade:
  "2.2.0": |
    In Stripe, add the event invoice.upcoming to each webhook endpoint of the app, so that a team's seats are checked before each renewal.
  "2.1.0": |
    In Stripe, add these events to each webhook endpoint of the app, so that a bounced bank debit ends the plan: invoice.paid, invoice.payment_failed, invoice.voided and invoice.marked_uncollectible. A restricted key also needs to read invoices and payment intents, and to write subscriptions.
when:
  layer/dot_claude/rules/stripe.md.tmpl: .App
app:
  requires: [nextjs, ui, database, auth, payments-base]
  removal: >-
    Stripe goes on charging subscribers, and the app no longer hears of it. Cancel or move them there before you deploy.
  slots:
    paymentProvider: [{import: stripeProvider, from: "@/lib/stripe/provider"}]
    vendorMock: [{import: mockStripe, from: "@/lib/stripe/testing"}]
    env:
      - {name: STRIPE_SECRET_KEY, service: Stripe, sandbox: "^[sr]k_test_", note: "From the Stripe Dashboard's API keys page. Locally, a sandbox key."}
      - {name: STRIPE_WEBHOOK_SECRET, service: Stripe, note: "Locally, the one that `stripe listen` prints."}
