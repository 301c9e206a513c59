format: 1
name: example
version: 1.0.0
summary: One small feature to copy, from its table to its tests
description: >-
  The worked example that /add-feature points to: a user's list of projects, with a table, queries scoped to their owner,
  actions, two pages, a plan limit, an event and tests. In a deployed app it is closed, and has no link.
  `loadout remove example` deletes it.
category: features
order: 44
optional: true
minimum: {better-auth: 1.3.0, nextjs: 1.3.0}
app:
  requires: [nextjs, ui, database, better-auth]
  removal: >-
    Like any battery's table, example_project stays until you drop it, and does no harm. `setup` says how to drop it.
    A pricing page no longer lists the limit "projects". If your own code enforces it, name it in src/lib/plan-limits/names.ts.
  slots:
    schema: [{from: "@/lib/example/schema", order: 90}]
    guardedLinks: [{label: Example, href: /example, import: showsExample, from: "@/lib/example/local-only", order: 90}]
    limitsInUse: [{name: projects}]
    events: [{import: exampleEvents, from: "@/lib/example/events"}]
