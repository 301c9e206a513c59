format: 1
name: api-keys
version: 1.2.0
summary: API keys that your users create and revoke, and a versioned API that takes them
description: >-
  A page where users create, list and revoke keys. A key has a prefix and an expiry, is shown once and stored hashed,
  and records its last use. `withApiKey` protects a route handler, as in the example at /api/v1/me, and a test finds
  any handler there that lacks it. Keys stop with a suspended account, and a password reset revokes them.
category: features
order: 48
requires: [guard]
minimum: {better-auth: 1.3.0, nextjs: 1.3.0, shadcn: 1.1.0}
shared: [docs/onboard.md]
when:
  layer/docs/onboard.md.tmpl: .App
  layer/dot_claude/guard: .App
  layer/dot_claude/skills: .App
carryOver:
  - version: 1.1.0
    path: src/app/api/v1/me/route.ts
    step: >-
      Add `export const { POST, PUT, PATCH, DELETE } = allowOnly("GET");`, naming the methods that the route has,
      so that any other method is refused in JSON.
upgrade:
  "1.1.0": >-
    In each route of your own under /api/v1, export the methods that it lacks from allowOnly(), as
    src/app/api/v1/me/route.ts does. Until then they are refused with an empty 405.
app:
  requires: [nextjs, ui, database, better-auth]
  seed:
    - src/app/(app)/api-keys
    - src/app/api/v1
  slots:
    lintPlugins: [{path: scripts/checks/api-keys.grit}]
    schema: [{from: "@/lib/api-keys/schema", order: 33}]
    nav: [{label: API keys, href: /api-keys, area: app, order: 80}]
    resetCleanups: [{import: deleteAllKeys, from: "@/lib/api-keys/keys"}]
    nextConfig: [{import: withApiNotFound, from: "@/lib/api-keys/next-config"}]
    limitsInUse: [{name: apiKeys}]
    events: [{import: apiKeyEvents, from: "@/lib/api-keys/events"}]
