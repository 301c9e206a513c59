format: 1
name: upstash
version: 1.2.0
summary: Rate limits on Upstash Redis, counted in memory locally
description: >-
  Named rate limits for route handlers and server actions, shared by every server through Upstash Redis. Each limit says
  what happens while Redis is down, where the SDK alone would let everything through. Locally it counts in memory, so it
  needs no account. With Better Auth, sign-in attempts are counted here and not in the database.
category: rate-limit
order: 52
provides: [rate-limit]
requires: [guard]
minimum: {nextjs: 1.3.0, better-auth: 1.1.0}
uses: [auth, api-keys]
detect:
  dependencies: ["@upstash/ratelimit"]
shared: [docs/onboard.md]
seed: [docs/solutions]
when:
  layer/docs/onboard.md.tmpl: .App
  layer/CLAUDE.md.tmpl: .App
app:
  requires: [nextjs, scripts]
  slots:
    lintImports:
      - from: "@upstash/ratelimit"
        allowedIn: "src/lib/rate-limit/**"
        message: "RATE-3: the SDK reports success when Redis is slow. Use limitAction or limitRoute from @/lib/rate-limit."
    env:
      - name: RATE_LIMIT_IN_MEMORY
        local: "true"
        standIn: true
        note: While true, rate limits are counted in this process and not in Redis. A deployed app ignores it.
      - name: UPSTASH_REDIS_REST_URL
        deployed: required
        unless: KV_REST_API_URL
        service: Upstash
        note: A Redis database's REST address, from console.upstash.com.
      - name: UPSTASH_REDIS_REST_TOKEN
        deployed: required
        unless: KV_REST_API_TOKEN
        service: Upstash
        note: Its REST token, not the read-only one.
    rateCounters: [{import: countWithUpstash, from: "@/lib/rate-limit/counter", order: 10}]
    envChecks: [{import: checkRateLimitKeys, from: "@/lib/rate-limit/store"}]
    authLimitStores: [{import: authLimitStore, from: "@/lib/rate-limit/auth-store"}]
