format: 1
name: better-auth
version: 1.3.0
summary: Email and password accounts, with a dashboard and settings
description: >-
  Sign-up, sign-in, password reset, a protected dashboard and account settings, on Better Auth. With a mailer, addresses
  are verified. Users and sessions live in your own database, so there is no vendor account and no price per user.
  Through its slots, other batteries add ways to sign in, dashboard cards and links, lock a user out, and clean up after a password
  reset or a deleted account.
category: auth
order: 40
provides: [auth]
uses: [email, example, payments-base, posthog, teams]
minimum: {nextjs: 1.3.0, postgres: 1.3.0, resend: 1.2.0}
upgrade:
  "1.3.0": |
    The form components have moved from @/components/auth to @/components/forms. If your own code imports SelectField or useHydrated, take them
    from @/components/forms/fields and @/components/forms/use-hydrated. Your other imports and your own actions still work.
    Accounts have a new table, removed_sign_in. Run {{.Project.Run}} setup, and migrate each deployed database before you deploy.
    SignInForm, SignUpForm, ChangeAddressForm, ChangePasswordForm and DeleteAccountDialog are now server components. If a client component of yours imports one, pass it in as a child instead.
  "1.2.0": |
    {{if .Has.email}}Email addresses are now verified. Your users keep their sessions, and get a link at their next sign-in. Before you deploy, set the mailer's keys on the host: the server does not start without them.
    If you wrote your own sign-up or sign-in form, go to /check-email when the answer has no token, or the code EMAIL_NOT_VERIFIED.{{else}}Email addresses are verified only in a project with a mailer. To add one, run: loadout add resend{{end}}
carryOver:
  - version: 1.3.0
    path: src/app/(app)/settings/page.tsx
    step: <ChangePasswordForm> now lists every way to sign in, and is named <SignInSettings>. Call its section "Ways to sign in".
moved:
  src/components/auth/try-action.test.ts: src/components/forms/try-action.test.ts
  src/components/auth/use-hydrated.ts: src/components/forms/use-hydrated.ts
detect:
  dependencies: [better-auth]
shared: [docs/onboard.md]
seed: [docs/solutions]
when:
  layer/docs/onboard.md.tmpl: .App
  layer/dot_claude/skills/add-feature: .App
app:
  requires: [nextjs, ui, database]
  seed:
    - src/app/(app)
    - src/app/(auth)
    - src/lib/auth/address-emails.ts
    - src/lib/auth/reset-email.ts
    - src/lib/plan-limits/names.ts
  defines:
    dashboardCards:
      summary: Server components for the dashboard's grid, each given the signed-in user's id
      file: src/generated/dashboard-cards.tsx
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        import type { UserId } from "@/lib/auth/owner";
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        export function DashboardCards({{if not .Entries}}_{{end}}props: { userId: UserId }) {
          return {{if .Entries}}<>{{range .Entries}}<{{.import}} {...props} />{{end}}</>{{else}}null{{end}};
        }
    accountCleanups:
      summary: Server functions that run before an account is deleted. If one throws, the account stays
      file: src/generated/account-cleanups.ts
      list: "(userId: string) => Promise<void>"
    authLimitStores:
      summary: Where requests to sign in, and calls with an API key, are counted. The first is used, and with none the database
      file: src/generated/auth-limit-stores.ts
      list: AuthLimitStore
      types: |
        export type AuthLimitStore = {
          consume(key: string, rule: { window: number; max: number }): Promise<{ allowed: boolean; retryAfter: number | null }>;
        };
    planSources:
      summary: Server functions that give the plan of a user or a team. The first is used, and with none each limit is its fallback
      file: src/generated/plan-sources.ts
      list: '(account: import("@/lib/plan-limits/types").Account, db: Pick<import("@/lib/db").Transaction, "select">) => Promise<import("@/lib/plan-limits/types").PlanChoices>'
    deletionBlockers:
      summary: Server functions that may give a reason why an account cannot be deleted yet. They run before any clean-up
      file: src/generated/deletion-blockers.ts
      list: "(userId: string) => Promise<string | undefined>"
    resetCleanups:
      summary: Server functions that run after a password reset, or once an address's owner has taken over its account, to end what the old password gave access to. Each may name what it removed, for the email to the owner
      file: src/generated/reset-cleanups.ts
      list: "(userId: string) => Promise<string | undefined> | Promise<void>"
    signInMethods:
      summary: Ways to sign in and second factors, each a Better Auth plugin with what Settings lists for it
      file: src/generated/sign-in-methods.ts
      list: 'import("@/lib/auth/methods/types").SignInMethod'
    signInViews:
      summary: What a way to sign in shows on the sign-in and sign-up pages, and in Settings
      file: src/generated/sign-in-views.ts
      list: 'import("@/lib/auth/methods/types").SignInView'
    lockouts:
      summary: Server functions that say whether a user is locked out. Such a user has no session and cannot sign in
      file: src/generated/lockouts.ts
      list: "(userId: string) => Promise<boolean>"
    lockoutLinks:
      summary: Links for a locked-out user whose sign-in was refused. Their pages identify the user with `getLockedOutUser`
      file: src/generated/lockout-links.ts
      fields: {label: string, href: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        export const lockoutLinks: readonly { label: string; href: string }[] = [
        {{range .Entries}}  { label: {{toJson .label}}, href: {{toJson .href}} },
        {{end}}];
    addressObservers:
      summary: Server functions that run after a user's email address has changed, or its owner has taken over the account
      file: src/generated/address-observers.ts
      list: "(userId: string) => Promise<void>"
    guardedLinks:
      summary: Links in the signed-in shell, each shown only if its server function says yes to the user's id
      file: src/generated/guarded-links.ts
      fields: {label: string, href: string, import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        export type GuardedLink = { label: string; href: string; isFor(userId: string): Promise<boolean> };

        export const guardedLinks: readonly GuardedLink[] = [
        {{range .Entries}}  { label: {{toJson .label}}, href: {{toJson .href}}, isFor: {{.import}} },
        {{end}}];
  slots:
    lintPlugins: [{path: scripts/checks/auth.grit}]
    schema: [{from: "@/lib/auth/schema", order: 10}]
    env:
      - name: BETTER_AUTH_SECRET
        secret: true
        required: true
        minLength: 32
        note: Signs session cookies. Use 32 or more random characters, different in each environment.
        order: 30
    providers: [{import: SessionObserver, from: "@/components/auth/session-observer", order: 80}]
    clientInit: [{import: watchTab, from: "@/lib/auth/tab/watch", order: 10}]
    dashboardCards: [{import: ConfirmAddressCard, from: "@/components/auth/confirm-address-card", order: 1}]
    rateCounters: [{import: countInDatabase, from: "@/lib/auth/counter", order: 90}]
    headerActions: [{import: AccountLinks, from: "@/components/auth/account-links"}]
    nav:
      - {label: Get started, href: /sign-up, area: cta, order: 10}
      - {label: Dashboard, href: /dashboard, area: app, order: 10}
      - {label: Settings, href: /settings, area: app, order: 90}
    events: [{import: authEvents, from: "@/lib/auth/events"}]
