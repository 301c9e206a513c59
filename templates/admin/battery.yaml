format: 1
name: admin
version: 1.2.0
summary: An area for site admins to find, suspend and sign out users, with an audit trail
description: >-
  Search users, see an account and its sessions, sign it out, suspend it, restore it and end its subscription. A
  suspended user loses every way in, and each change is recorded in an audit trail. Only a script makes an admin; everybody else gets a 404 and
  sees no link. It adds no endpoint to Better Auth and no column to its tables.
category: features
order: 47
requires: [guard]
minimum: {nextjs: 1.3.0, better-auth: 1.3.0, shadcn: 1.1.0}
carryOver:
  - version: 1.1.0
    path: src/app/(app)/admin/users/[userId]/page.tsx
    step: Add <BillingSection user={user} /> from @/components/admin/billing-section, so that admins see the plan and can end it.
shared: [docs/onboard.md]
when:
  layer/docs/onboard.md.tmpl: .App
  layer/dot_claude/guard: .App
  layer/dot_claude/settings.json.tmpl: .App
  layer/dot_claude/skills: .App
app:
  requires: [nextjs, scripts, ui, database, better-auth]
  seed: ["src/app/(app)/admin"]
  removal: Suspended users can sign in again once this is deployed. They are listed in the admin_suspension table.
  defines:
    accountBilling:
      summary: How to describe and end a user's subscriptions, for their page in the admin area. The first is used
      file: src/generated/account-billing.ts
      list: AccountBilling
      types: |
        export type AccountBilling = {
          /** The plan that the user has now, and a sentence about each open subscription. */
          describe(userId: string): Promise<{ plan: string; subscriptions: string[]; canEnd: boolean }>;
          /** Ends their subscriptions now, with no refund. It throws if any is left. */
          end(userId: string): Promise<void>;
        };
  slots:
    lintPlugins: [{path: scripts/checks/admin.grit}]
    schema: [{from: "@/lib/admin/schema", order: 32}]
    guardedLinks: [{label: Admin, href: /admin, import: isAdmin, from: "@/lib/admin/standing"}]
    lockouts: [{import: isSuspended, from: "@/lib/admin/standing"}]
