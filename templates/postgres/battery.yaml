format: 1
name: postgres
version: 1.4.0
summary: PostgreSQL through Drizzle, with an embedded database for local work
description: >-
  Drizzle on PostgreSQL, with migrations and a read-only query command. Locally the database is PGlite, embedded in
  whichever process opens it first and shared with the others, so a fresh clone needs no server and no account.
  A deploy uses any PostgreSQL through DATABASE_URL.
category: database
order: 30
provides: [database]
requires: [guard]
minimum: {nextjs: 1.3.0}
uses: [vercel]
detect:
  dependencies: [pg, postgres, pg-promise, slonik, "@vercel/postgres", "@neondatabase/serverless", "@prisma/adapter-pg"]
  packages:
    python: [psycopg*, asyncpg, pg8000]
    go: [github.com/jackc/pgx*, github.com/lib/pq, gorm.io/driver/postgres]
    ruby: [pg]
    php: [ext-pgsql, ext-pdo_pgsql]
    rust: [postgres, tokio-postgres, deadpool-postgres]
    jvm: [org.postgresql*]
    dotnet: [Npgsql*, Aspire.Npgsql*]
    elixir: [postgrex]
  text:
    docker-compose*.y*ml: &image '^\s*image:\s*\S*(?:postgres(?:ql)?|postgis|pgvector|timescaledb)(?:[:@\s"'']|$)'
    compose*.y*ml: *image
    "*.prisma": 'provider\s*=\s*"postgres(?:ql)?"'
    drizzle.config.*: 'dialect:\s*.postgresql'
    Cargo.toml: '^(?:sqlx|diesel|sea-orm)\b[^}]*"(?:sqlx-)?postgres"'
    .env.example: '^DB_CONNECTION=pgsql'
  facts:
    migrations: {files: [meta/_journal.json]}
    drizzle: {dependencies: [drizzle-orm, drizzle-kit]}
    push: {text: {package.json: 'drizzle-kit push'}}
upgrade:
  1.4.0: >-
    {{if .App}}Inside a transaction, a query through getDb() now throws on every database. Use the transaction's `tx`.{{end}}
  1.3.0: >-
    {{if .App}}Commit drizzle/table-owners.json, which setup writes. db:query now refuses `select *` on a table that has a password
    or a token: name the columns that you need.{{end}}
shared: [docs/onboard.md]
seed: [docs/solutions]
when:
  layer/dot_claude/skills: and (not (has "prisma" .Repo.Technologies)) (or .Found.Facts.migrations (not .Found.Facts.push))
  layer/dot_claude/guard: or .App .Found.Facts.drizzle (not .Repo.Known)
  layer/CLAUDE.md.tmpl: or .App .Found.Facts.push (not .Repo.Known)
  layer/docs: .App
  layer/dot_claude/settings.json.tmpl: .App
app:
  requires: [nextjs, scripts]
  outputs: [drizzle]
  defines:
    schema:
      summary: Modules that export Drizzle tables. When a module leaves with its battery, its tables keep their rows
      file: src/generated/schema.ts
      fields: {from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range $i, $e := .Entries}}import * as module{{$i}} from {{toJson $e.from}};
        {{end}}
        {{range .Entries}}export * from {{toJson .from}};
        {{end}}
        /** Tells `setup` which battery each table belongs to. */
        export const schemaModules: readonly { from: string; exports: object }[] = [
        {{range $i, $e := .Entries}}  { from: {{toJson $e.from}}, exports: module{{$i}} },
        {{end}}];
    migrationSteps:
      summary: Repeatable functions that are given the connection at each migration, in a transaction of their own before it or as the last part of its transaction
      file: src/generated/migration-steps.ts
      fields: {import: identifier, from: string, runs: before|last}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        import type { ClientBase } from "pg";
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        type Step = { runs: "before" | "last"; run(client: ClientBase): Promise<void> };

        export const migrationSteps: readonly Step[] = [
        {{range .Entries}}  { runs: {{toJson .runs}}, run: {{.import}} },
        {{end}}];
    poolConfig:
      summary: Functions that adjust or refuse the settings for a PostgreSQL server, before any connection
      file: src/generated/pool-config.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        import type { PoolConfig } from "pg";
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        const wrappers: readonly ((config: PoolConfig) => PoolConfig)[] = [{{range $i, $e := .Entries}}{{if $i}}, {{end}}{{$e.import}}{{end}}];

        export function adjustPoolConfig(config: PoolConfig): PoolConfig {
          return wrappers.reduce((wrapped, wrap) => wrap(wrapped), config);
        }
    poolObservers:
      summary: Functions that are given the app's connection pool when it is made
      file: src/generated/pool-observers.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        import type { Pool } from "pg";
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        export const poolObservers: readonly ((pool: Pool) => void)[] = [{{range $i, $e := .Entries}}{{if $i}}, {{end}}{{$e.import}}{{end}}];
  seed: [src/lib/db/schema.ts]
  slots:
    lintPlugins: [{path: scripts/checks/database.grit}]
    schema: [{from: "@/lib/db/schema", order: 90}]
    env:
      - name: DATABASE_URL
        local: pglite:.data/pglite
        required: true
        unsafe: "^pglite:"
        because: The embedded database is for local work, and a deploy would lose it. Use a postgres:// address.
        note: The database's postgres:// address. Locally, a pglite folder for the embedded one.
        order: 20
    envChecks: [{import: checkDatabaseUrl, from: "@/lib/db/checks"}]
    healthChecks: [{import: pingDatabase, from: "@/lib/db/checks"}]
    setupSteps: [{import: setUpDatabase, from: ../../scripts/db/setup}]
    nextConfig: [{import: withDatabase, from: "@/lib/db/next-config"}]
