format: 1
name: admin
version: 1.0.0
summary: An area for site admins to find, suspend and sign out users, with an audit trail
description: >-
  Search users, see an account and its sessions, sign it out, suspend it and restore it. A suspended user loses every
  way in, and each change is recorded in an audit trail. Only a script makes an admin; everybody else gets a 404 and
  sees no link. It adds no endpoint to Better Auth and no column to its tables.
category: features
order: 47
minimum: {better-auth: 1.1.0, shadcn: 1.1.0}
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
  slots:
    schema: [{from: "@/lib/admin/schema", order: 32}]
    guardedLinks: [{label: Admin, href: /admin, import: isAdmin, from: "@/lib/admin/standing"}]
    lockouts: [{import: isSuspended, from: "@/lib/admin/standing"}]
