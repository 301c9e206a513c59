format: 1
name: nextjs
version: 1.3.0
summary: Next.js App Router with strict TypeScript, Tailwind, Biome and Vitest
description: >-
  A Next.js app that runs from a fresh clone with install and `dev`: a rerunnable setup script, a landing page, error
  pages, light and dark modes and security headers. It defines the slots through which other batteries add providers,
  links, keys and start-up code without editing your pages. Its layer teaches Claude Code the server and client
  boundary, which a test also checks, and formats each file that an agent edits.
category: stack
order: 10
provides: [stack, scripts] # an app that is not ours is a stack too, but has none of our scripts
default: true
uses: [auth, better-auth, guard, rate-limit]
detect:
  dependencies: [next]
  routes: [app, src/app]
  entry: layout.*
  since: "15.3" # the first to run instrumentation-client.ts
  facts:
    layouts: {files: [app/layout.*, app/*/layout.*]}
shared: [docs/onboard.md]
seed: [docs/solutions]
when:
  layer/dot_claude/rules: &appRouter or .App .Found.Facts.layouts (not .Repo.Known)
  layer/docs/solutions: *appRouter
  layer/docs/onboard.md.tmpl: .App
  layer/dot_claude/guard: .Has.guard
  layer/dot_claude/hooks: .App
  layer/dot_claude/settings.json.tmpl: .App
  layer/dot_claude/skills/add-page: .App
  app/pnpm-workspace.yaml: eq .Project.PM "pnpm"
carryOver:
  - version: 1.3.0
    path: src/components/site-footer.tsx
    step: Add links to /terms and /privacy, which the app now serves as drafts.
  - version: 1.3.0
    path: src/app/(site)/page.tsx
    step: Copy generateMetadata, which gives a shared link its preview image.
upgrade:
  "1.2.0": |
    Before you deploy an app with accounts or rate limits anywhere but on Vercel, set TRUSTED_PROXIES on the host: 1 behind a load
    balancer or a platform's router, 2 with a CDN in front of that, 0 with no proxy. The server does not start without it.
    An app whose APP_URL is not a loopback address now ignores the local stand-ins in .env.local, and needs the real keys.
  "1.3.0": |
    {{if .App}}Before you deploy, check production's keys with: {{.Project.Run}} preflight FILE
    A deployed server now refuses to start on the embedded database, or with a secret of fewer than 32 characters.
    Tailwind now runs from a rule in next.config.ts. If you still have a postcss.config.mjs, take @tailwindcss/postcss out of it.
    The footer now links to /terms and /privacy, which are marked as drafts until you have pages of your own there.
    lint and test now check the rules in .claude/rules, and can fail on code of yours. Each finding says what to do, or how to waive it.
    If biome.json is your own, add: "extends": ["./src/generated/lint-plugins.json", "./src/generated/lint-imports.json"]
    sendMail takes only escaped HTML: put html, from @/lib/html, before your template string.{{end}}
app:
  requires: [ui, design]
  routes: src/app
  seed:
    - README.md
    - src/app
    - src/components/logo.tsx
    - src/components/site-footer.tsx
    - src/components/site-header.tsx
    - src/components/site-links.ts
    - src/lib/rate-limit/limits.ts
  commands:
    setup: "{{.Project.Run}} setup"
    dev: "{{.Project.Run}} dev"
    build: "{{.Project.Run}} build"
    start: "{{.Project.Run}} start"
    typecheck: "{{.Project.Run}} typecheck"
    lint: "{{.Project.Run}} lint"
    test: "{{.Project.Run}} test"
  slots:
    lintPlugins:
      - {path: scripts/checks/nextjs.grit}
      - {path: scripts/checks/request-input.grit}
      - {path: scripts/checks/security.grit}
      - {path: scripts/checks/testing.grit, files: "src/**/*.test.*"}
    env:
      - name: APP_URL
        local: http://localhost:3000
        required: true
        note: The address that people open, such as https://app.example.com.
        order: 10
      - name: TRUSTED_PROXIES
        deployed: '{{if or .Has.auth (index .Has "rate-limit")}}required{{else}}optional{{end}}'
        unless: VERCEL_ENV
        note: How many proxies in front of the app write X-Forwarded-For, such as 1 for a load balancer, or 0. Not needed on Vercel.
        order: 11
    nextConfig: [{import: withSiteDefaults, from: "@/lib/site/rewrites", order: 80}]
    lostEventReporters: [{import: reportServerError, from: "@/lib/report-error"}]
  defines:
    providers:
      summary: Client components that wrap every page, outermost first
      file: src/generated/providers.tsx
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        import type { ReactNode } from "react";
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        export function Providers({ children }: { children: ReactNode }) {
          return {{range .Entries}}<{{.import}}>{{end}}{{if .Entries}}{children}{{else}}children{{end}}{{range reverse .Entries}}</{{.import}}>{{end}};
        }
      wire:
        file: "{{.Project.Routes}}/layout.tsx"
        lines: |
          import { Providers } from "@/generated/providers";
          // Inside <body>, in place of {children}:
          <Providers>{children}</Providers>
    styles:
      summary: Stylesheets for every page, each a package or a path from src/generated/
      file: src/generated/styles.css
      fields: {from: string}
      template: |
        /* Written by Loadout from the installed batteries. Do not edit. */{{range .Entries}}
        @import {{toJson .from}};{{end}}
    nav:
      summary: Links, whose area is site (public header and footer), app (signed-in shell) or cta (landing page)
      file: src/generated/nav.ts
      fields: {label: string, href: string, area: site|app|cta}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        export type NavLink = { label: string; href: string; area: "site" | "app" | "cta" };

        export const nav: readonly NavLink[] = [
        {{range .Entries}}  { label: {{toJson .label}}, href: {{toJson .href}}, area: {{toJson .area}} },
        {{end}}];
    headerActions:
      summary: Components without props at the right of the public header
      file: src/generated/header-actions.tsx
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        export function HeaderActions() {
          return {{if .Entries}}<>{{range .Entries}}<{{.import}} />{{end}}</>{{else}}null{{end}};
        }
    env:
      summary: Environment keys, which `setup` adds to .env.local, and which `preflight` and a production server check
      file: src/generated/env.ts
      fields:
        name: identifier
        local: string?
        secret: boolean?
        required: boolean?
        deployed: required|optional?
        requiredWith: list?
        unless: string?
        choices: list?
        minLength: number?
        unsafe: string?
        because: string?
        sandbox: string?
        standIn: boolean?
        service: string?
        note: string?
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        export type EnvKey = {
          name: string;
          /** What `setup` writes to .env.local. */
          local: string;
          /** `setup` writes a random value instead. */
          secret: boolean;
          /** A production server refuses to start without it. */
          required: boolean;
          /** A deployed app refuses to start without it. A local one has a stand-in or a default. */
          requiredWhenDeployed: boolean;
          /** Settings, each NAME or NAME=value. With any of them, a deployed app requires it. */
          requiredWith: readonly string[];
          /** Another key. While that one is set, this one is not needed. */
          unless: string;
          /** The values that it can have. Any, if there are none. */
          choices: readonly string[];
          /** A deployed app refuses a shorter value. */
          minLength: number;
          /** A regular expression. A deployed app refuses a value that matches, and says `because`. */
          unsafe: string;
          because: string;
          /** A regular expression for a value that selects the vendor's sandbox. `preflight` points it out. */
          sandbox: string;
          /** It chooses a local stand-in for a vendor, which a deployed app ignores. */
          standIn: boolean;
          /** The vendor that counts as not set up while this key is empty. */
          service: string;
          note: string;
        };

        export const envKeys: readonly EnvKey[] = [
        {{range .Entries}}  {
            name: {{toJson .name}},
            local: {{toJson .local}},
            secret: {{if .secret}}true{{else}}false{{end}},
            required: {{if .required}}true{{else}}false{{end}},
            requiredWhenDeployed: {{eq .deployed "required"}},
            requiredWith: {{toJson .requiredWith}},
            unless: {{toJson .unless}},
            choices: {{toJson .choices}},
            minLength: {{toJson .minLength}},
            unsafe: {{toJson .unsafe}},
            because: {{toJson .because}},
            sandbox: {{toJson .sandbox}},
            standIn: {{.standIn}},
            service: {{toJson .service}},
            note: {{toJson .note}},
          },
        {{end}}];
    envChecks:
      summary: Functions that throw if a key's value cannot work, where its entry in `env` cannot say so. They open no connection, and never repeat a value
      file: src/generated/env-checks.ts
      list: "() => unknown"
    setupSteps:
      summary: Async functions that `setup` runs once .env.local is complete and loaded
      file: src/generated/setup-steps.ts
      list: "() => Promise<void>"
    healthChecks:
      summary: Functions that /api/health runs. Each rejects, within a few seconds, if the app cannot serve
      file: src/generated/health-checks.ts
      list: "() => Promise<void>"
    sitemapPages:
      summary: Functions that list public pages for the sitemap, each with the day of its last change if that is known
      file: src/generated/sitemap-pages.ts
      list: "() => { path: string; changed?: string }[]"
    hostEnv:
      summary: Functions that fill in environment keys from what the host provides, before a server checks them
      file: src/generated/host-env.ts
      list: "() => void"
    serverInit:
      summary: Functions that run once when a Node.js server starts
      file: src/generated/server-init.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        const steps: readonly (() => void | Promise<void>)[] = [{{range $i, $e := .Entries}}{{if $i}}, {{end}}{{$e.import}}{{end}}];

        export async function runServerInit(): Promise<void> {
          for (const step of steps) await step();
        }
      wire:
        file: "{{dir .Project.Routes}}/instrumentation.ts"
        lines: |
          export async function register() {
            if (process.env.NEXT_RUNTIME === "nodejs") {
              const { runServerInit } = await import("@/generated/server-init");
              await runServerInit();
            }
          }
    requestErrorHandlers:
      summary: Handlers for Next's onRequestError
      file: src/generated/request-error-handlers.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        import type { Instrumentation } from "next";
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        const handlers: readonly Instrumentation.onRequestError[] = [{{range $i, $e := .Entries}}{{if $i}}, {{end}}{{$e.import}}{{end}}];

        export const onRequestError: Instrumentation.onRequestError = async (...report) => {
          await Promise.all(handlers.map(async (handle) => handle(...report)));
        };
      wire:
        file: "{{dir .Project.Routes}}/instrumentation.ts"
        lines: |
          export { onRequestError } from "@/generated/request-error-handlers";
    serverErrorReporters:
      summary: Server functions that are given each caught error that is passed to `reportServerError`
      file: src/generated/server-error-reporters.ts
      list: "(error: unknown) => Promise<void>"
    clientInit:
      summary: Functions that run in the browser before the app hydrates
      file: src/generated/client-init.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        {{range .Entries}}import { {{.import}} } from {{toJson .from}};
        {{end}}
        const steps: readonly (() => void)[] = [{{range $i, $e := .Entries}}{{if $i}}, {{end}}{{$e.import}}{{end}}];

        export function runClientInit(): void {
          for (const step of steps) {
            try {
              step();
            } catch (error) {
              // One vendor failing to start must not stop the others, or the page.
              console.error(error);
            }
          }
        }
      wire:
        file: "{{dir .Project.Routes}}/instrumentation-client.ts"
        lines: |
          import { runClientInit } from "@/generated/client-init";

          runClientInit();
    errorReporters:
      summary: Browser functions that are given each error that reaches an error page
      file: src/generated/error-reporters.ts
      list: "(error: Error) => void"
    userObservers:
      summary: Browser functions that are given the signed-in user id, and null on sign-out
      file: src/generated/user-observers.ts
      list: "(userId: string | null) => void"
    nextConfig:
      summary: Functions that wrap the Next.js config. Their modules must not import through `@/`
      file: src/generated/next-config.ts
      fields: {import: identifier, from: string}
      template: |
        // Written by Loadout from the installed batteries. Do not edit.
        import type { NextConfig } from "next";
        {{range .Entries}}import { {{.import}} } from {{toJson (replace "@/" "../" .from)}};
        {{end}}
        const wrappers: readonly ((config: NextConfig) => NextConfig)[] = [{{range $i, $e := .Entries}}{{if $i}}, {{end}}{{$e.import}}{{end}}];

        export function withBatteries(config: NextConfig): NextConfig {
          return wrappers.reduce((wrapped, wrap) => wrap(wrapped), config);
        }
    eventSinks:
      summary: Server functions that receive every event given to `emit`
      file: src/generated/event-sinks.ts
      list: "(event: AppEvent) => Promise<void>"
      types: |
        export type AppEvent = {
          name: string;
          userId: string;
          properties: Record<string, string | number | boolean>;
        };
    lintPlugins:
      summary: GritQL files that `lint` runs. `files` is globs with spaces between, by default the code in src/ that is not for tests
      file: src/generated/lint-plugins.json
      fields: {path: string, files: "string?"}
      # Biome's other settings are here too, since a change to biome.json can conflict with the user's edits.
      template: |
        {
          "plugins": [{{range $i, $e := .Entries}}{{if $i}},{{end}}
            { "path": {{toJson .path}}, "includes": {{toJson (splitList " " (default "src/** !**/*.test.* !**/testing.* !**/test-* !**/mock-*" .files))}} }{{end}}
          ],
          "overrides": [{
            "includes": ["**/*.grit", ".agents/**", ".codex/**", ".cursor/**", ".gemini/**", ".opencode/**", "opencode.json", "opencode.jsonc"],
            "formatter": { "enabled": false }, "linter": { "enabled": false }, "assist": { "enabled": false }
          }]
        }
    lintImports:
      summary: Modules that `lint` lets only a battery's own code import. `from` and `allowedIn` are globs with spaces between
      file: src/generated/lint-imports.json
      fields: {from: string, allowedIn: string, message: string}
      template: |
        {
          "overrides": [{
            "includes": ["src/**", "!**/*.test.*"{{range .Entries}}{{range splitList " " .allowedIn}}, {{toJson (print "!" .)}}{{end}}{{end}}],
            "linter": { "rules": { "style": { "noRestrictedImports": { "level": "error", "options": { "patterns": [{{range $i, $e := .Entries}}{{if $i}},{{end}}
              { "group": {{toJson (splitList " " .from)}}, "message": {{toJson .message}} }{{end}}
            ] } } } } }
          }]
        }
    rateCounters:
      summary: Where rate limits are counted. The first is used. It resolves with nothing if it could not count
      file: src/generated/rate-counters.ts
      list: "(limit: Limit, key: string) => Promise<Count | undefined>"
      types: |
        import type { Count, Limit } from "@/lib/rate-limit/limit";
    mailers:
      summary: Ways to send email. `sendMail` uses the first that is ready
      file: src/generated/mailers.ts
      list: Mailer
      types: |
        export type Mail = { to: string; subject: string; text: string; html?: string };
        export type Mailer = {
          /** It keeps mail on this machine, so a deployed app never uses it. */
          isOutbox?: boolean;
          isReady(): boolean;
          send(mail: Mail): Promise<void>;
        };
