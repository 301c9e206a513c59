format: 1
name: github-actions
version: 1.3.0
summary: A GitHub Actions workflow that runs the repo's checks
description: >-
  Runs typecheck, lint, test and build on every pull request and on the default branch, with your package manager
  and a frozen lockfile, or with Go and its race detector. With the docker battery it also builds the image.
  It needs no secrets and its token can only read, so pull requests from forks pass too.
category: ci
order: 80
provides: [ci]
uses: [docker, nextjs, go]
detect:
  files: [.github/workflows/*.yml, .github/workflows/*.yaml]
shared: [docs/onboard.md]
when:
  layer/docs: .App
delimiters:
  app/dot_github/workflows/ci.yml.tmpl: ["[[", "]]"]
  layer/dot_claude/rules/ci.md.tmpl: ["[[", "]]"]
app:
  requires: [stack, scripts]
