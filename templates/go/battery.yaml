format: 1
name: go
version: 1.2.0
summary: A small HTTP service on Go's standard library, with tests
description: >-
  A JSON service with no dependency and no tool but Go: routing, settings from the environment, structured logs,
  timeouts, a body limit, a health check and graceful shutdown. One in-memory resource shows the pattern, and its tests
  cover the refusals. The layer has rules for errors, contexts and goroutines, and runs gofmt on each file that an agent
  edits. In a Go repo that exists already, it installs the layer alone.
category: stack
order: 10
provides: [stack, scripts]
requires: [guard, format-on-edit]
uses: [core]
options:
  module: {default: "", prompt: "Module path (empty for example.com/NAME)"}
detect:
  facts:
    router: {packages: {go: [github.com/gin-gonic/gin, github.com/go-chi/chi*, github.com/labstack/echo*, github.com/gofiber/fiber*, github.com/gorilla/mux]}}
toolchain:
  languages: {go: [.go]}
  manifests: [go.mod]
  managers: [{name: go}]
  programs:
    install: [go mod download]
    test: [go test, gotestsum|ginkgo]
    lint: [go vet, golangci-lint run !--fix, staticcheck|revive]
    format: [gofmt|goimports|gofumpt -w, go|golangci-lint fmt]
  flags: [-v, -race]
  commands:
    - {role: install, run: go mod download}
    - {role: test, run: go test ./...}
    - {role: lint, run: golangci-lint run, files: [.golangci.*]}
    - {role: lint, run: go vet ./...}
    - {role: format, run: go fmt ./...}
    - {role: build, run: go build ./...}
shared: [docs/onboard.md]
when:
  layer/CLAUDE.md.tmpl: or .App (not .Repo.Known)
  layer/dot_claude/skills/add-endpoint: or .App (not .Repo.Known) .Found.Facts.router
  layer/docs: .App
app:
  seed: [README.md, go.mod, cmd, internal]
  commands:
    install: go mod download
    dev: go run ./cmd/server
    build: go build -o bin/ ./cmd/server
    start: ./bin/server
    typecheck: go vet ./...
    lint: gofmt -d .
    test: go test ./...
