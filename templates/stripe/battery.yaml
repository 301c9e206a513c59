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
default: true
detect:
  dependencies: [stripe, "@stripe/stripe-js"]
shared: [docs/onboard.md]
seed: [docs/solutions]
when:
  layer/dot_claude/skills/add-plan: .App
app:
  requires: [nextjs, ui, database, auth]
  seed:
    - src/app/(app)/billing/page.tsx
    - src/app/(site)/pricing
    - src/components/billing/plan-grid.tsx
    - src/lib/stripe/plans.ts
  slots:
    schema: [{from: "@/lib/stripe/schema", order: 20}]
    env:
      - {name: STRIPE_SECRET_KEY, service: Stripe, note: "A sandbox key, from the Stripe Dashboard's API keys page."}
      - {name: STRIPE_WEBHOOK_SECRET, service: Stripe, note: "Locally, the one that `stripe listen` prints."}
    nav:
      - {label: Pricing, href: /pricing, area: site}
      - {label: Billing, href: /billing, area: app}
    dashboardCards: [{import: PlanSummary, from: "@/components/billing/plan-summary"}]
    accountCleanups: [{import: closeCustomer, from: "@/lib/stripe/customers"}]
    events: [{import: billingEvents, from: "@/lib/stripe/events"}]
