format: 1
name: supabase
version: 1.2.0
summary: Supabase hosting, closed to the Data API, with a read-only inspector
description: >-
  Uses Supabase as the app's PostgreSQL, over verified TLS. Each migration also closes the app's tables to the Data API,
  in the same transaction, so the publishable key reads nothing that you have not opened. Brings the db-inspector agent,
  which reads advisors, policies, logs and query plans, and Supabase's MCP server in read-only mode. It does not add
  Supabase Auth or supabase-js.
category: database
order: 35
provides: [database-host]
requires: [guard]
minimum: {nextjs: 1.3.0, postgres: 1.3.0}
detect:
  dependencies: ["@supabase/supabase-js", "@supabase/ssr", supabase]
  files: [supabase/config.toml, supabase/config.jsonc]
  packages: {javascript: ["@supabase/auth-*", "@nuxtjs/supabase"], python: [supabase], go: [github.com/supabase-community/*], dotnet: [Supabase], jvm: [io.github.jan-tennert.supabase*]}
when:
  layer/docs/solutions: or (not .Found.Through) (has "javascript" .Found.Through)
upgrade:
  1.1.0: "{{if .App}}Set SUPABASE_CA_CERT on your host, if you have not. A deployed app now checks for it when it starts.{{end}}"
shared: [docs/onboard.md]
seed: [docs/solutions]
app:
  requires: [postgres]
  slots:
    lintPlugins: [{path: scripts/checks/pooler.grit}]
    migrationSteps:
      - {import: stopAutomaticGrants, from: "@/lib/supabase/data-api", runs: before, order: 10}
      - {import: closeDataApi, from: "@/lib/supabase/data-api", runs: last, order: 90}
    env:
      - name: SUPABASE_CA_CERT
        deployed: required
        unless: NODE_EXTRA_CA_CERTS
        note: The text of Supabase's root certificate, with which the app verifies the database.
    poolConfig: [{import: withSupabaseTls, from: "@/lib/supabase/tls"}]
