format: 1
name: vercel
version: 1.2.0
summary: Deploys on Vercel, with checked keys, safe migrations and working previews
description: >-
  A build that fails on a missing key or a local stand-in before it can replace a working deployment, and that migrates the
  production database only from a production build. Previews learn their own address, so sign-in works on them. Claude Code
  can read deployments and logs, and everything else that Vercel's CLI or MCP server does asks first or is denied.
category: hosting
order: 70
provides: [hosting]
requires: [guard]
minimum: {nextjs: 1.3.0, postgres: 1.3.0}
uses: [postgres, auth, ai, jobs]
detect:
  dependencies: [vercel]
  files: [vercel.json, vercel.ts, .vercel/project.json, .vercel/repo.json]
shared: [docs/onboard.md]
when:
  app/scripts/vercel/migrate.ts: .Has.postgres
  app/scripts/vercel/migration-plan.ts: .Has.postgres
  app/scripts/vercel/migration-plan.test.ts: .Has.postgres
  app/scripts/vercel/production-database.ts: .Has.postgres
  app/src/lib/vercel/pool.ts: .Has.postgres
  app/src/lib/vercel/pool.test.ts: .Has.postgres
app:
  requires: [nextjs, scripts]
  seed: [scripts/vercel/production-database.ts]
  defines:
    deployChecks:
      summary: Functions that run only before a deploy is built on Vercel, and throw if it cannot work. Those in `envChecks` run there too
      file: src/generated/deploy-checks.ts
      list: "() => unknown"
  slots:
    lintPlugins: [{path: scripts/checks/vercel.grit}]
    hostEnv: [{import: adoptVercelAddress, from: "@/lib/vercel/address"}]
    poolObservers: [{import: closeIdleConnectionsOnVercel, from: "@/lib/vercel/pool"}]
    nextConfig: [{import: withVercelAddress, from: "@/lib/vercel/address", order: 10}]
