format: 1
name: go
version: 1.0.0
summary: A small HTTP service on Go's standard library, with tests
description: >-
  A JSON service with no dependency and no tool but Go: routing, settings from the environment, structured logs,
  timeouts, a body limit, a health check and graceful shutdown. One in-memory resource shows the pattern, and its tests
  cover the refusals. The layer has rules for errors, contexts and goroutines, and runs gofmt on each file that an agent
  edits. In a Go repo that exists already, it installs the layer alone.
category: stack
order: 10
provides: [stack, scripts]
requires: [guard]
uses: [core]
options:
  module: {default: "", prompt: "Module path (empty for example.com/NAME)"}
detect:
  files: [go.mod, go.work, "*/go.mod"]
shared: [docs/onboard.md]
when:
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
