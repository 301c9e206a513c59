format: 1
name: teams
version: 1.0.0
summary: Teams with roles, invitations and data that only their members can reach
description: >-
  Teams with owners, admins and members: switching, leaving, removing, and a last owner who cannot walk away. An
  invitation is a single-use link that expires and is stored hashed; it is emailed where a mailer is ready, and can
  always be copied. Your own tables and pages join a team through one column and one check, shown by a small notes
  page, and tests show that one team cannot see or change another's data.
category: features
order: 46
minimum: {better-auth: 1.1.0, shadcn: 1.1.0}
shared: [docs/onboard.md]
when:
  layer/docs/onboard.md.tmpl: .App
  layer/dot_claude/skills: .App
app:
  requires: [nextjs, ui, database, better-auth]
  seed:
    - src/app/(app)/teams
    - src/app/(auth)/invite
    - src/lib/teams/invitation-email.ts
    - src/lib/teams/notes
    - src/lib/teams/tables.ts
  slots:
    schema:
      - {from: "@/lib/teams/schema", order: 30}
      - {from: "@/lib/teams/tables", order: 31}
    nav: [{label: Teams, href: /teams, area: app, order: 20}]
    dashboardCards: [{import: TeamsCard, from: "@/components/teams/teams-card"}]
    deletionBlockers: [{import: lastOwnerReason, from: "@/lib/teams/account-deletion"}]
    # After billing, so that a clean-up that fails at a vendor leaves the user their teams.
    accountCleanups: [{import: leaveAllTeams, from: "@/lib/teams/account-deletion", order: 90}]
    events: [{import: teamEvents, from: "@/lib/teams/events"}]
