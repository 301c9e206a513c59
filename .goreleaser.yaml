# `make dist` runs this, and gives it VERSION and PUBLISHED. docs/releasing.md has the rest.
version: 2
project_name: loadout

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - main: ./cmd/loadout
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X loadout/internal/version.stamped={{ .Version }}
      - -X loadout/internal/version.published={{ .Env.PUBLISHED }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs
      - {src: bin/THIRD-PARTY-LICENSES, strip_parent: true}

checksum:
  name_template: checksums.txt
