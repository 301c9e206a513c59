format: 1
name: payments-base
version: 1.2.0
summary: Plans, pricing and billing pages, shared by the payment providers
description: >-
  The part of subscriptions that is the same at every vendor: plans with limits, yearly prices and trials, the pricing and
  billing pages, billing for teams by seat, a local stand-in for checkout, the syncing and the payment rules. It comes and goes with a provider, which plugs in
  through a slot, so your pages and plans stay as they are when you swap one provider for another.
category: payments
order: 44
shared: [docs/onboard.md]
minimum: {nextjs: 1.3.0, postgres: 1.4.0, better-auth: 1.3.0, teams: 1.2.0, stripe: 2.2.0, polar: 1.2.0}
uses: [teams]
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
  - version: 1.2.0
    path: src/components/billing/plan-grid.tsx
    step: >-
      The cards are now in plan-cards.tsx, with the switch between monthly and yearly, trials, limits and teams. Move your
      changes there, and return <PlanCards current={current} />.
  - version: 1.2.0
    path: src/app/(app)/billing/page.tsx
    step: >-
      Show <ChosenPlan> to subscribers too, with the `interval` from the address, and add <TeamPlans userId={user.id} />,
      which leads to each team's billing.
upgrade:
  "1.2.0": |
    Billing has new columns and tables. Run `{{.Project.Run}} setup`, commit drizzle/, and run `{{.Project.Run}} db:migrate` on each deployed database before this code goes live.
    Your plans are as they were, and nobody is newly limited. To use them, add limits, unlocks, yearlyPrice, trialDays or perSeat to src/lib/billing/plans.ts: see "Billing" in docs/onboard.md.
    {{- if .Has.teams}}
    A team can now subscribe, and all its members then get the plan. Until a plan has perSeat or a teamMembers limit, a whole team pays what one user does.
    {{- end}}
  "1.1.0": |
    The billing customer tables have three new columns. Run `{{.Project.Run}} setup`, commit drizzle/, and run `{{.Project.Run}} db:migrate` on each deployed database before this code goes live.
when:
  app/src/app/(app)/teams: .Has.teams
  app/src/lib/billing/teams.test.ts: .Has.teams
  layer/CLAUDE.md.tmpl: .App
  layer/docs: .App
  layer/dot_claude/skills/add-plan: .App
app:
  requires: [nextjs, ui, database, auth, payments]
  seed:
    - src/app/(app)/billing/page.tsx
    - src/app/(site)/pricing
    - src/components/billing/plan-cards.tsx
    - src/components/billing/plan-grid.tsx
    - src/lib/billing/plans.ts
  defines:
    paymentProvider:
      summary: The one Vendor, which makes the calls to a vendor's API
      file: src/generated/payment-provider.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}export { {{.import}} as provider } from {{toJson .from}};
        {{end -}}
    vendorMock:
      summary: The installed vendor's MockVendor, against which the tests that hold for every vendor run
      file: src/generated/vendor-mock.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}export { {{.import}} as vendor } from {{toJson .from}};
        {{end -}}
    teamDirectories:
      summary: How billing learns who is in a team. The first is used, and with none only users subscribe
      file: src/generated/team-directories.ts
      list: TeamDirectory
      types: |
        type Reader = Pick<import("@/lib/db").Transaction, "select">;
        type Owner = { id: string; email: string; emailVerified: boolean };
        export type TeamDirectory = {
          teamsOf(userId: string, db: Reader): Promise<{ id: string; name: string; isOwner: boolean }[]>;
          find(teamId: string): Promise<{ name: string; members: number; owners: Owner[] } | undefined>;
        };
    limitsInUse:
      summary: The plan limits that installed batteries enforce. The pricing page leaves out the other batteries'
      file: src/generated/limits-in-use.ts
      fields: {name: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        export const limitsInUse: readonly string[] = [{{range $i, $e := .Entries}}{{if $i}}, {{end}}{{toJson $e.name}}{{end}}];
  slots:
    teamTabs: [{label: Billing, path: /billing}]
    teamObservers: [{import: teamBilling, from: "@/lib/billing/team-sync"}]
    lintImports:
      - from: "stripe @polar-sh/** @/lib/stripe/** @/lib/polar/**"
        allowedIn: "src/{lib,app/api}/{stripe,polar}/**"
        message: "PAY-10: this ties the feature to one provider, and skips the checks on prices and customers. Import @/lib/billing. A new call to the vendor belongs in the provider.ts of its folder."
    lintPlugins: [{path: scripts/checks/payments.grit}]
    schema: [{from: "@/lib/billing/schema", order: 20}]
    nav:
      - {label: Pricing, href: /pricing, area: site}
      - {label: Billing, href: /billing, area: app}
    dashboardCards: [{import: PlanSummary, from: "@/components/billing/plan-summary"}]
    deletionBlockers:
      - {import: stillBilledReason, from: "@/lib/billing/former-provider"}
      - {import: removedTeamReason, from: "@/lib/billing/cancel"}
    accountCleanups: [{import: closeCustomer, from: "@/lib/billing/customers"}]
    addressObservers:
      - {import: updateBillingAddress, from: "@/lib/billing/address"}
      - {import: carryTrialToAddress, from: "@/lib/billing/trial"}
      - {import: syncOwnedTeams, from: "@/lib/billing/team-sync"}
    lockoutLinks: [{label: "Paying for a plan? Cancel your subscription", href: /cancel-subscription}]
    accountBilling: [{import: billingForAdmins, from: "@/lib/billing/for-admins"}]
    planSources: [{import: planChoices, from: "@/lib/billing/plan-choices"}]
    events: [{import: billingEvents, from: "@/lib/billing/events"}]
