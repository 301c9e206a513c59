# docs/testing.md says what each target proves and needs.

NPM_TOOLS := bun@1.5.0 pnpm@12.31.0 @anthropic-ai/claude-code@2.1.358 create-next-app@16.4.3 prettier@3.10.3 @biomejs/biome@2.6.12
NPM_PEERS := create-better-fullstack@2.6.7 cc-safety-net@2.4.5 @carlrannaberg/cclint@0.2.10 rulesync@17.0.0 node@24.24.0
NPM_CLIENTS := @openai/codex@0.177.4 @github/copilot@1.0.102 opencode-ai@1.19.5 @google/gemini-cli@0.72.0
NPM_LINT := typescript@7.1.2 @types/node@22.20.8
GOLANGCI_VERSION := 2.12.2
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
GORELEASER_VERSION := 2.11.2
GORELEASER := .tools/goreleaser-$(GORELEASER_VERSION)/bin/goreleaser

# What `make dist` calls the build. npm would drop anything after a plus.
VERSION = $(shell bin/loadout version | sed 's/^loadout //; s/+/-/')
# Set for a build that goes to npm. The repos that it generates then name the command that installs it.
PUBLISHED :=

# More flags for the end-to-end tests, such as ARGS='-v -run Claude'.
ARGS :=
# Each test keeps a core or two busy by itself.
E2E := go test -tags e2e -count=1 -parallel=2 -timeout=90m

export DO_NOT_TRACK := 1

.PHONY: build test lint lint-js vet-platforms e2e e2e-all bench docs outdated lockfiles dist tools clients peers

build:
	CGO_ENABLED=0 go build -trimpath -buildvcs=auto -o bin/loadout ./cmd/loadout

test:
	go vet ./...
	go test ./...

# The one on PATH serves if it is the pinned version.
lint: lint-js
	@if golangci-lint version 2>/dev/null | grep -qF 'version $(GOLANGCI_VERSION) '; then golangci-lint run; \
	else $(MAKE) -s $(GOLANGCI) && $(GOLANGCI) run; fi

vet-platforms:
	GOOS=windows go vet ./...
	GOOS=darwin go vet ./...

lint-js:
	$(call npm-install,.tools/lint,$(NPM_LINT))
	.tools/lint/node_modules/.bin/tsc -p internal/builder
	.tools/lint/node_modules/.bin/tsc -p internal/dev/npm

docs:
	go test ./internal/author ./internal/cli ./internal/doctor ./internal/dev/templatetest -run TestGenerated -update

outdated:
	@go run ./internal/dev/outdated

lockfiles: tools
	PATH="$(CURDIR)/.tools/node_modules/.bin:$$PATH" go run ./internal/dev/relock

dist: build $(GORELEASER) bin/THIRD-PARTY-LICENSES
	VERSION='$(VERSION)' PUBLISHED='$(PUBLISHED)' $(GORELEASER) release --snapshot --clean
	go run ./internal/dev/npm dist bin/THIRD-PARTY-LICENSES
	@ls dist/*.tar.gz dist/*.zip dist/*.tgz dist/checksums.txt 2>/dev/null || true

# The licences of what is compiled in. Windows takes every module that the others do, and more.
bin/THIRD-PARTY-LICENSES: go.mod | build
	GOOS=windows go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/loadout | sort -u | \
	{ echo "go $$(go env GOROOT)"; echo "fonts internal/builder/page/fonts"; cat; } | while read -r module dir; do \
		printf '\n== %s ==\n\n' "$$module"; find "$$dir/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -name 'NOTICE*' \) -exec cat {} +; \
	done >$@

# Installs the program $(1) at the version $(2): conda-forge's build, or else compiled from the package $(3).
define go-tool
@if command -v micromamba >/dev/null; then micromamba create -qy -p '$(CURDIR)/.tools/$(1)-$(2)' --override-channels -c conda-forge '$(1)=$(2)'; \
else echo 'Compiling $(1) $(2). This takes a few minutes, once.'; GOBIN='$(CURDIR)/$(@D)' go install $(3)@v$(2); fi
endef

$(GOLANGCI):
	$(call go-tool,golangci-lint,$(GOLANGCI_VERSION),github.com/golangci/golangci-lint/v2/cmd/golangci-lint)

$(GORELEASER):
	$(call go-tool,goreleaser,$(GORELEASER_VERSION),github.com/goreleaser/goreleaser/v2)

# Without micromamba, the tests look for these two on PATH.
.tools/hosting:
	@if command -v micromamba >/dev/null; then micromamba create -qy -p '$(CURDIR)/$@' --override-channels -c conda-forge caddy=2.11.2 docker-compose=5.5.1; fi

e2e: tools clients
	$(E2E) -short ./internal/dev/e2e $(ARGS)

e2e-all: export PATH := $(PATH):$(CURDIR)/.tools/hosting/bin
e2e-all: vet-platforms .tools/hosting tools clients $(GORELEASER)
	$(E2E) ./internal/dev/e2e $(ARGS)

bench: tools peers
	go test -tags bench -timeout=60m -run '^$$' -bench . ./internal/dev/bench $(ARGS)

# Installs the packages $(2) in the folder $(1), unless exactly those are there.
define npm-install
@if [ "$$(cat $(1)/node_modules/.pinned 2>/dev/null)" != '$(2)' ]; then \
	command -v npm >/dev/null || { echo 'npm is not on PATH: install Node.js 24, 22.22 or 20.20.' >&2; exit 1; }; \
	echo 'Installing in $(1): $(2)'; \
	rm -rf $(1)/node_modules && mkdir -p $(1) && \
	echo '{"allowScripts": {"@anthropic-ai/claude-code": true, "bun": true, "pnpm": true, "node": true}}' >$(1)/package.json && \
	npm install --prefix $(1) --save-exact --no-package-lock --no-audit --no-fund $(2) && \
	echo '$(2)' >$(1)/node_modules/.pinned; \
fi
endef

tools:
	$(call npm-install,.tools,$(NPM_TOOLS))

# The other coding agents. They run without their install scripts.
clients: export npm_config_ignore_scripts := true
clients:
	$(call npm-install,.tools/clients,$(NPM_CLIENTS))

peers:
	$(call npm-install,.tools/peers,$(NPM_PEERS))
