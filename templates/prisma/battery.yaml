format: 1
name: prisma
version: 1.2.0
summary: Rules, a migration skill and guard policy for a repo that uses Prisma
description: >-
  For a repo that already uses Prisma. Rules cover the queries that quietly reach every row and the migrations that
  lose data. Resets, data-loss flags, and the variable with which an agent can lift Prisma's own safety check all ask
  first. The guard and the skill know the commands of Prisma 8 as well as those before it; the query rules are for
  Prisma Client. It brings no code, and no MCP server, since Prisma's has no read-only mode.
category: database
order: 30
conflicts: [database]
requires: [guard]
detect:
  dependencies: [prisma, "@prisma/client"]
  files: [prisma/schema.prisma, prisma.config.ts]
  facts:
    migrations: {files: [migration_lock.toml]}
    push: {text: {package.json: 'prisma db push'}}
when:
  layer/dot_claude/skills: or .Found.Facts.migrations (not .Found.Facts.push)
