format: 1
name: playwright
version: 1.2.0
summary: Browser tests on a throwaway copy of the app, and an agent that tries it
description: >-
  Playwright tests that open every public page at desktop and phone sizes, light and dark. They run on a fresh build of
  a copy of the app, which has none of your keys or data. Installing downloads no browser. The frontend-qa agent drives
  the running app through Playwright's MCP server, and the guard keeps it from running code or writing to the repo.
category: checks
order: 75
requires: [guard]
uses: [github-actions, auth]
detect:
  dependencies: ["@playwright/test"]
  files: [playwright.config.*]
  packages: {python: [playwright, pytest-playwright], jvm: [com.microsoft.playwright*], dotnet: [Microsoft.Playwright*], ruby: [playwright-ruby-client, capybara-playwright-driver]}
  facts:
    tests: {text: {playwright.config.*: '^\s*testDir:\s*["'']([^"'']+)'}}
shared: [docs/onboard.md]
when:
  app/dot_github: index .Has "github-actions"
  app/e2e/sign-up.ts: .Has.auth
  app/e2e/signed-in.spec.ts: .Has.auth
  app/e2e/signed-out.spec.ts: .Has.auth
delimiters:
  app/dot_github/workflows/e2e.yml.tmpl: ["[[", "]]"]
minimum: {nextjs: 1.3.0}
app:
  requires: [nextjs, scripts]
  slots:
    lintPlugins: [{path: scripts/checks/browser-tests.grit, files: "e2e/**"}]
