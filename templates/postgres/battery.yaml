format: 1
name: postgres
version: 1.0.0
summary: PostgreSQL through Drizzle, with an embedded database for local work
description: >-
  Drizzle on PostgreSQL, with migrations and a read-only query command. Locally the database is PGlite, embedded in
  whichever process opens it first and shared with the others, so a fresh clone needs no server and no account.
  A deploy uses any PostgreSQL through DATABASE_URL.
category: database
order: 30
provides: [database]
detect:
  dependencies: [drizzle-orm, drizzle-kit]
  files: [drizzle.config.ts]
shared: [docs/onboard.md]
seed: [docs/solutions]
app:
  requires: [nextjs]
  outputs: [drizzle]
  defines:
    schema:
      summary: Modules that export Drizzle tables
      file: src/generated/schema.ts
      fields: {from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}export * from {{toJson .from}};
        {{else}}export {};
        {{end -}}
