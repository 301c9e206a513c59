format: 1
name: stripe
version: 1.0.0
summary: Subscriptions with Stripe Checkout, the portal and a verified webhook
description: >-
  A pricing page, Checkout, the customer portal and a billing page. The webhook verifies each signature and then
  copies the customer's current state from Stripe, so repeated, concurrent and late events all end in the same rows.
  Until its keys are set it shows a set-up notice and sends nothing.
category: payments
order: 45
provides: [payments]
detect:
  dependencies: [stripe, "@stripe/stripe-js"]
shared: [docs/onboard.md]
seed: [docs/solutions]
app:
  requires: [nextjs, ui, database, auth]
