format: 1
name: clerk
version: 1.2.0
summary: Rules, an access skill, the MCP server and guard policy for a repo that uses Clerk
description: >-
  For a repo that already signs its users in with Clerk. Rules cover where access is checked, which metadata can be
  trusted, organisations and webhooks. Clerk's MCP server has no read-only mode, so every tool that is not a known read
  asks first, as do the CLI commands that change users or settings. Impersonating a user is refused. It brings no code.
category: auth
order: 40
conflicts: [auth]
requires: [guard]
detect:
  dependencies:
    - "@clerk/nextjs"
    - "@clerk/react"
    - "@clerk/clerk-react"
    - "@clerk/backend"
    - "@clerk/express"
    - "@clerk/fastify"
    - "@clerk/react-router"
    - "@clerk/tanstack-react-start"
    - "@clerk/astro"
    - "@clerk/nuxt"
    - "@clerk/vue"
    - "@clerk/expo"
    - "@clerk/clerk-expo"
  packages: {python: [clerk-backend-api], go: [github.com/clerk/clerk-sdk-go*], ruby: [clerk-sdk-ruby], php: [clerkinc/backend-php], jvm: [com.clerk*], dotnet: [Clerk.BackendAPI]}
shared: [docs/onboard.md]
