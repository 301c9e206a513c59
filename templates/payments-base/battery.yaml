format: 1
name: payments-base
version: 1.0.0
summary: Plans, pricing and billing pages, shared by the payment providers
description: >-
  The part of subscriptions that is the same at every vendor: the plans file, `currentPlan`, the pricing and billing
  pages, the tables, the locking, the events and the payment rules. It comes and goes with a provider, which plugs in
  through a slot, so your pages and plans stay as they are when you swap one provider for another.
category: payments
order: 44
shared: [docs/onboard.md]
takenFrom:
  stripe:
    - .claude/rules/payments.md
    - .claude/skills/add-plan
    - src/app/(app)/billing
    - src/app/(site)/pricing
    - src/components/billing
    - src/lib/stripe
moved:
  src/lib/stripe/actions.ts: src/lib/billing/actions.ts
  src/lib/stripe/customers.ts: src/lib/billing/customers.ts
  src/lib/stripe/events.ts: src/lib/billing/events.ts
  src/lib/stripe/money.ts: src/lib/billing/money.ts
  src/lib/stripe/plan-types.ts: src/lib/billing/plan-types.ts
  src/lib/stripe/plans.test.ts: src/lib/billing/plans.test.ts
  src/lib/stripe/plans.ts: src/lib/billing/plans.ts
  src/lib/stripe/schema.ts: src/lib/billing/schema.ts
  src/lib/stripe/standing.ts: src/lib/billing/standing.ts
  src/lib/stripe/subscriptions.ts: src/lib/billing/subscriptions.ts
  src/lib/stripe/sync.ts: src/lib/billing/sync.ts
when:
  layer/CLAUDE.md.tmpl: .App
  layer/docs: .App
  layer/dot_claude/skills/add-plan: .App
app:
  requires: [nextjs, ui, database, auth, payments]
  seed:
    - src/app/(app)/billing/page.tsx
    - src/app/(site)/pricing
    - src/components/billing/plan-grid.tsx
    - src/lib/billing/plans.ts
  defines:
    paymentProvider:
      summary: The one PaymentProvider, which makes the calls to a vendor's API
      file: src/generated/payment-provider.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}export { {{.import}} as provider } from {{toJson .from}};
        {{end -}}
  slots:
    schema: [{from: "@/lib/billing/schema", order: 20}]
    nav:
      - {label: Pricing, href: /pricing, area: site}
      - {label: Billing, href: /billing, area: app}
    dashboardCards: [{import: PlanSummary, from: "@/components/billing/plan-summary"}]
    deletionBlockers: [{import: stillBilledReason, from: "@/lib/billing/former-provider"}]
    accountCleanups: [{import: closeCustomer, from: "@/lib/billing/customers"}]
    events: [{import: billingEvents, from: "@/lib/billing/events"}]
