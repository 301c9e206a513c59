format: 1
name: docker
version: 1.1.0
summary: A Docker image and a Compose file for any server, with rules and guard policy
description: >-
  In a Next.js or Go project of Loadout's: a small image that runs as a non-root user and holds no secret, and a Compose file
  with a proxy that does HTTPS. PostgreSQL, migrations, the job worker and a volume for uploads join it where the project has
  them. A guide goes from a bare server to backups, restoring and upgrading. Every repo gets rules on secrets in images,
  variables in Compose and open ports, and a privileged container or a change of context asks first.
category: infrastructure
order: 60
requires: [guard]
minimum: {nextjs: 1.3.0, storage: 1.2.0}
uses: [nextjs, go, postgres, supabase, jobs, storage, admin, posthog, sentry]
detect:
  files: [Dockerfile, Dockerfile.*, Dockerfile-*, "*.Dockerfile", "*.dockerfile", Containerfile, docker-compose*.y*ml, compose.y*ml, compose.*.y*ml]
shared: [docs/onboard.md]
when:
  layer/docs: &ours and .App (or .Has.nextjs .Has.go)
  app: *ours
  app/package.json: .Has.nextjs
  app/scripts: .Has.nextjs
app:
  requires: [stack, scripts]
  unless: [Dockerfile, Containerfile, compose.yaml, compose.yml, docker-compose.yaml, docker-compose.yml, Caddyfile]
  slots:
    nextConfig: [{import: withImageOutput, from: ../../scripts/docker/next-config}]
