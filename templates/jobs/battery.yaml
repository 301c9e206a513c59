format: 1
name: jobs
version: 1.2.0
summary: Background jobs with retries and schedules, queued in your PostgreSQL by pg-boss
description: >-
  Typed jobs that you define in one file and enqueue from server code, inside a transaction if you like, or on a recurring schedule. A job that fails
  is retried with growing delays, and then kept for you to inspect and retry. Jobs run inside the server, in a worker
  process, or on a serverless host after the response and from a scheduled request. It needs no Redis and no account.
category: jobs
order: 54
provides: [job-queue]
requires: [guard]
minimum: {nextjs: 1.3.0, postgres: 1.3.0}
uses: [better-auth, vercel]
detect:
  dependencies: [pg-boss, graphile-worker]
upgrade:
  1.2.0: "{{if .App}}Jobs can now have a schedule, which needs a new table. Before you deploy, run: {{.Project.Run}} db:migrate{{end}}"
  1.1.0: "{{if and .App .Has.vercel}}Set CRON_SECRET on your host. A deployed app now requires it, whatever JOBS_RUNNER is.{{end}}"
shared: [docs/onboard.md]
when:
  layer/docs: .App
  layer/dot_claude/guard: .App
  layer/dot_claude/settings.json.tmpl: .App
  layer/dot_claude/skills: .App
app:
  requires: [nextjs, scripts, database]
  seed: [src/lib/jobs/definitions.ts]
  removal: Jobs that are still queued will not run. They stay, with their payloads, in the pgboss schema.
  defines:
    jobs:
      summary: Jobs that other batteries bring, each made with defineJob
      file: src/generated/jobs.ts
      fields: {name: string, import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        export const batteryJobs = {
        {{range .Entries}}  {{toJson .name}}: {{.import}},
        {{end}}};
  slots:
    lintPlugins: [{path: scripts/checks/jobs.grit}]
    migrationSteps:
      - {import: installJobTables, from: "@/lib/jobs/install", runs: before, order: 50}
      - {import: installJobQueue, from: "@/lib/jobs/install", runs: before, order: 51}
    jobQueues: [{import: enqueue, from: "@/lib/jobs"}]
    serverInit: [{import: startJobs, from: "@/lib/jobs/start", order: 80}]
    envChecks: [{import: checkJobsRunner, from: "@/lib/jobs/runner"}]
    env:
      - name: JOBS_RUNNER
        local: server
        required: true
        choices: [server, worker, serverless]
        note: "What runs background jobs: server, worker or serverless."
      - name: CRON_SECRET
        secret: true
        deployed: '{{if .Has.vercel}}required{{else}}optional{{end}}'
        requiredWith: [JOBS_RUNNER=serverless]
        minLength: 32
        note: The bearer token for /api/jobs, which a serverless host calls on a schedule.
