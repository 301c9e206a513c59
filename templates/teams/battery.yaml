format: 1
name: teams
version: 1.2.0
summary: Teams with roles, invitations and data that only their members can reach
description: >-
  Teams with owners, admins and members: switching, leaving, removing, and a last owner who cannot walk away. An
  invitation is an emailed link that expires, is stored hashed, and works only for the verified owner of its
  address. Your own tables and pages join a team through one column and one check, shown by a small notes
  page, and tests show that one team cannot see or change another's data.
category: features
order: 46
minimum: {better-auth: 1.3.0, jobs: 1.1.0, nextjs: 1.3.0, postgres: 1.4.0, shadcn: 1.1.0}
uses: [jobs]
shared: [docs/onboard.md]
when:
  layer/docs/onboard.md.tmpl: .App
  app/src/lib/teams/email-job.ts: .Has.jobs
  app/src/lib/teams/change-job.ts: .Has.jobs
  app/src/lib/teams/change-job.test.ts: .Has.jobs
  app/src/lib/teams/email-job.test.ts: .Has.jobs
carryOver:
  - version: 1.1.0
    path: src/app/(app)/teams/[teamId]/layout.tsx
    step: >-
      Start the layout with `if (!(await getUser())) return children;`, so that a link to one of a team's pages leads
      to that page after sign-in.
  - version: 1.1.0
    path: src/app/(app)/teams/[teamId]/members/page.tsx
    step: Call `requireTeam(teamId, "member", "/members")`, so that a link to this page leads to it after sign-in.
  - version: 1.1.0
    path: src/app/(app)/teams/[teamId]/settings/page.tsx
    step: Call `requireTeam(teamId, "member", "/settings")`, so that a link to this page leads to it after sign-in.
  - version: 1.1.0
    path: src/lib/teams/invitation-email.ts
    step: Say that the link works only for an account with the invited address, and no longer for whoever has it.
  - version: 1.2.0
    path: src/app/(app)/teams/[teamId]/layout.tsx
    step: Add `...teamTabs` from @/generated/team-tabs to the tabs, so that a team's Billing tab shows when the app has payments.
upgrade:
  "1.1.0": >-
    Team invitations have new columns: commit the migration that setup writes, and run {{.Project.Run}} db:migrate on
    your deployed database. Open invitations stay, and now work only for the verified owner of the invited address.
app:
  requires: [nextjs, ui, database, better-auth, email]
  seed:
    - src/app/(app)/teams
    - src/app/(auth)/invite
    - src/lib/teams/invitation-email.ts
    - src/lib/teams/notes
    - src/lib/teams/tables.ts
  removal: >-
    In an app with payments, a team's subscription goes on being charged, and its members no longer get its plan. Its owners are
    told so on the billing page, and can cancel there. Better, cancel each at the payment provider before you deploy: "Removing teams" in
    docs/onboard.md has the query that lists who is still charged.
  defines:
    teamTabs:
      summary: Tabs that other batteries add to a team's pages, each with its path below the team
      file: src/generated/team-tabs.ts
      fields: {label: string, path: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        export const teamTabs: readonly { label: string; path: string }[] = [
        {{range .Entries}}  { label: {{toJson .label}}, path: {{toJson .path}} },
        {{end}}];
    teamObservers:
      summary: Server code that keeps something outside the database, such as a subscription, in step with each team
      file: src/generated/team-observers.ts
      list: TeamObserver
      types: |
        export type TeamObserver = {
          /** After its members or roles have changed, or it was deleted. With a job queue, a failure is retried. */
          changed(teamId: string): Promise<void>;
          /** A reason why it cannot be deleted yet. */
          whyKeep(teamId: string): Promise<string | undefined>;
          /** If this throws, the team stays. */
          beforeDelete(teamId: string): Promise<void>;
        };
    jobQueues:
      summary: Functions that enqueue a job by name. The first is used to retry an invitation's email, and a team's observers
      file: src/generated/job-queues.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}import type { EmailRetry } from "@/lib/teams/mailing";

        type Enqueue = {
          (name: "team-invitation-email", payload: EmailRetry): Promise<unknown>;
          (name: "team-changed", payload: { teamId: string }): Promise<unknown>;
        };

        export const jobQueues: readonly Enqueue[] = [{{range $i, $e := .Entries}}{{if $i}}, {{end}}{{$e.import}}{{end}}];
  slots:
    jobs:
      - {name: team-invitation-email, import: invitationEmailJob, from: "@/lib/teams/email-job"}
      - {name: team-changed, import: teamChangedJob, from: "@/lib/teams/change-job"}
    teamDirectories: [{import: teamDirectory, from: "@/lib/teams/directory"}]
    limitsInUse: [{name: teamMembers}]
    lintPlugins: [{path: scripts/checks/teams.grit}]
    schema:
      - {from: "@/lib/teams/schema", order: 30}
      - {from: "@/lib/teams/tables", order: 31}
    nav: [{label: Teams, href: /teams, area: app, order: 20}]
    dashboardCards: [{import: TeamsCard, from: "@/components/teams/teams-card"}]
    deletionBlockers: [{import: lastOwnerReason, from: "@/lib/teams/account-deletion"}]
    # After billing, so that a clean-up that fails at a vendor leaves the user their teams.
    accountCleanups: [{import: leaveAllTeams, from: "@/lib/teams/account-deletion", order: 90}]
    events: [{import: teamEvents, from: "@/lib/teams/events"}]
