format: 1
name: javascript
version: 1.2.0
summary: Rules, formatting and guard policy for a JavaScript or TypeScript repo
description: >-
  Rules on adding packages and on type checks that check nothing. An edited file goes through the repo's Prettier or
  Biome, which are told to leave Loadout's files alone, and `npm audit fix --force` asks first.
  `loadout init` learns its usual commands from this battery.
category: language
order: 15
requires: [guard, format-on-edit]
uses: [nextjs, codex, copilot, cursor, gemini, opencode]
shared: [.prettierignore, biome.json, biome.jsonc]
detect:
  technologies:
    react: {dependencies: [react]}
    vue: {dependencies: [vue, nuxt]}
    svelte: {dependencies: [svelte, "@sveltejs/kit"]}
    nuxt: {dependencies: [nuxt]}
    astro: {dependencies: [astro]}
    vite: {dependencies: [vite, rolldown-vite]}
    hono: {dependencies: [hono], notDev: true}
    express: {dependencies: [express], notDev: true}
    nestjs: {dependencies: ["@nestjs/core"]}
    drizzle: {dependencies: [drizzle-orm, drizzle-kit]}
  facts:
    packages: {files: [package.json]}
    typescript: {files: [tsconfig.json]}
    prettier: {dependencies: [prettier, oxfmt]}
    biome: {files: [biome.json, biome.jsonc]}
    # Biome 2 renamed a key, and each version refuses the other's. So the config is left alone unless the version is known.
    biome1: {text: {package.json: '"@biomejs/biome": *"[~^]?1\.', pnpm-workspace.yaml: '@biomejs/biome.?: *.?[~^]?1\.'}}
    biome2: {text: {package.json: '"@biomejs/biome": *"[~^]?2\.', pnpm-workspace.yaml: '@biomejs/biome.?: *.?[~^]?2\.'}}
    references: {text: {tsconfig.json: '"files":\s*\[\s*\]'}}
when:
  layer/dot_prettierignore.tmpl: .Found.Facts.prettier
  layer/biome.json.tmpl: and (has "biome.json" .Found.Facts.biome) (ne (empty .Found.Facts.biome1) (empty .Found.Facts.biome2)) (not .Has.nextjs)
  layer/biome.jsonc.tmpl: and (has "biome.jsonc" .Found.Facts.biome) (ne (empty .Found.Facts.biome1) (empty .Found.Facts.biome2))
  layer/dot_claude/rules: or .Found.Facts.packages (not .Repo.Known)
  layer/dot_claude/hooks: not .Has.nextjs # our Next.js app has a formatting hook of its own
toolchain:
  languages: {javascript: [.js, .jsx, .mjs, .cjs, .ts, .tsx, .mts, .cts, .vue, .svelte, .astro]}
  manifests: [package.json, deno.json]
  managers:
    - {name: deno, files: [deno.json]}
    - {name: npm, exec: npx, each: "npm run {script} --workspaces --if-present"}
    - {name: pnpm, exec: pnpm exec, each: "pnpm -r run {script}"}
    - {name: yarn, exec: yarn}
    - {name: bun, exec: bunx, each: "bun run --filter '*' {script}"}
  programs:
    install: [npm|pnpm|yarn|bun install|i|ci]
    test: [vitest|jest|mocha|ava|tap|uvu|karma, playwright|bun|deno|ng|react-scripts test, cypress run, node|tsx --test]
    lint: [eslint|oxlint|stylelint|xo|standard !--fix, next|ng|expo|deno lint !--fix, biome|ultracite check|lint|ci !--write|--fix|--apply, prettier --check|-c|-l]
    typecheck: [tsc|tsgo|vue-tsc --noEmit|-b|--build, svelte-check, astro|deno|flow check, nuxt|nuxi typecheck]
    format: [prettier --write|-w, biome format|check --write|--fix|--apply, dprint|deno fmt, oxfmt !--check, ultracite fix|format]
  flags: [--cache]
  commands:
    - {role: install, manager: npm, run: npm install}
    - {role: install, manager: pnpm, run: pnpm install}
    - {role: install, manager: yarn, run: yarn install}
    - {role: install, manager: bun, run: bun install}
    - {role: test, manager: deno, run: deno task test, text: {deno.json: '"test" *: *"'}}
    - {role: test, manager: deno, run: deno test}
    - {role: test, run: "{exec} vitest run", packages: [vitest], files: ["**/*.test.*[jt]s*", "**/*.spec.*[jt]s*"]}
    - {role: test, run: "{exec} jest", packages: [jest], files: ["**/*.test.*[jt]s*", "**/*.spec.*[jt]s*"]}
    - {role: test, run: "{exec} playwright test", packages: ["@playwright/test"], files: [playwright.config.*]}
    - {role: test, manager: bun, run: bun test, files: ["**/*.test.*[jt]s*"]}
    - {role: lint, manager: deno, run: deno lint}
    - {role: lint, run: "{exec} biome check .", packages: ["@biomejs/biome"], files: [biome.json, biome.jsonc]}
    - {role: lint, run: "{exec} eslint .", packages: [eslint], files: [eslint.config.*]}
    - {role: typecheck, run: "{exec} nuxt typecheck", packages: [nuxt], text: {package.json: '"vue-tsc"'}}
    - {role: typecheck, run: "{exec} astro check", packages: ["@astrojs/check"]}
    - {role: typecheck, run: "{exec} svelte-check", packages: [svelte-check]}
    - {role: typecheck, run: "{exec} vue-tsc -b --noEmit", packages: [vue-tsc], text: {tsconfig.json: '"references"'}}
    - {role: typecheck, run: "{exec} vue-tsc --noEmit", packages: [vue-tsc], files: [tsconfig.json]}
    # tsc alone cannot read these frameworks' files.
    - {role: typecheck, packages: [vue, nuxt, svelte, astro]}
    - {role: typecheck, run: "{exec} tsc -b --noEmit", packages: [typescript], text: {tsconfig.json: '"files" *: *\[\s*\][\s\S]*"references"'}}
    # At a workspace's root, tsconfig.json is usually only a base for the packages.
    - {role: typecheck, text: {package.json: '"workspaces"', pnpm-workspace.yaml: '^packages:\s*(\[|-).*[*/]'}}
    - {role: typecheck, run: "{exec} tsc --noEmit", packages: [typescript], files: [tsconfig.json]}
    - {role: format, manager: deno, run: deno fmt}
    - {role: format, run: "{exec} biome format --write .", packages: ["@biomejs/biome"], files: [biome.json, biome.jsonc]}
    - {role: format, run: "{exec} prettier --write .", packages: [prettier], files: [.prettierrc*, prettier.config.*]}
