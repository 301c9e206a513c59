format: 1
name: neon
version: 1.3.0
summary: Neon hosting, with a read-only database inspector
description: >-
  Brings the db-inspector agent, which explains schema, data and query plans, and Neon's MCP server in read-only mode.
  Permission rules stop Neon's destructive CLI commands or make them ask first. The app needs no Neon driver: it
  connects with pg, pooled for requests and direct for migrations.
category: database
order: 35
provides: [database-host]
default: true
requires: [guard]
minimum: {nextjs: 1.3.0, postgres: 1.3.0}
detect:
  dependencies: ["@neondatabase/serverless", neonctl, neon]
  files: [.neon]
shared: [docs/onboard.md]
seed: [docs/solutions]
app:
  requires: [postgres]
  slots:
    lintPlugins: [{path: scripts/checks/pooler.grit}]
