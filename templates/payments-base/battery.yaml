format: 1
name: payments-base
version: 1.2.0
summary: Plans, pricing and billing pages, shared by the payment providers
description: >-
  The part of subscriptions that is the same at every vendor: the plans file, `currentPlan`, the pricing and billing
  pages, the tables, the syncing, the events and the payment rules. It comes and goes with a provider, which plugs in
  through a slot, so your pages and plans stay as they are when you swap one provider for another.
category: payments
order: 44
shared: [docs/onboard.md]
minimum: {nextjs: 1.2.0, postgres: 1.3.0, better-auth: 1.2.0}
neverRefresh: [src/lib/billing/plans.ts]
carryOver:
  - version: 1.1.0
    path: src/app/(app)/billing/page.tsx
    step: >-
      Show <CheckoutNotice> in place of the alert for ?from=checkout, which is wrong after a cancellation, and
      <ChosenPlan> for ?plan=, so that a plan chosen before sign-up is remembered.
  - version: 1.1.0
    path: src/components/billing/plan-grid.tsx
    step: Link a visitor's button to withNext("/sign-up", billingPath(plan)), so that their choice survives sign-up.
upgrade:
  "1.1.0": |
    The billing customer tables have three new columns. Run `{{.Project.Run}} setup`, commit drizzle/, and run `{{.Project.Run}} db:migrate` on each deployed database before this code goes live.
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
    addressObservers: [{import: updateBillingAddress, from: "@/lib/billing/address"}]
    lockoutLinks: [{label: "Paying for a plan? Cancel your subscription", href: /cancel-subscription}]
    accountBilling: [{import: billingForAdmins, from: "@/lib/billing/for-admins"}]
    planSources: [{import: planChoices, from: "@/lib/billing/plan-choices"}]
    events: [{import: billingEvents, from: "@/lib/billing/events"}]
