package main

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"loadout/internal/dev/pins"
	"loadout/internal/dev/testrepo"
	"loadout/templates"
)

func TestOnlyPinsThatAreBehindAreListed(t *testing.T) {
	pinned, err := pins.Find(fstest.MapFS{
		"web/app/package.json.tmpl": {Data: []byte(`{"version": "0.1.0", "dependencies": {"old": "1.9.0", {{if .App}}"@a/current": "2.0.0"{{end}}}}`)},
		"kit/app/package.json":      {Data: []byte(`{"dependencies": {"old": "1.9.0", "ahead": "3.0.0"}}`)},
		"kit/layer/dot_mcp.json":    {Data: []byte(`{"mcpServers": {"x": {"args": ["-y", "@a/server@0.0.1"]}}}`)},
	}, pins.Dependencies, pins.Servers)
	testrepo.Must(t, err)
	latest := map[string]string{"old": "1.10.0", "@a/current": "2.0.0", "ahead": "2.9.0", "@a/server": "0.0.2"}
	var out strings.Builder
	testrepo.Must(t, report(&out, pinned, func(name string) (string, error) { return latest[name], nil }))
	const want = "Package Pinned Latest Batteries @a/server 0.0.1 0.0.2 kit old 1.9.0 1.10.0 kit, web 2 of 4 pinned packages have a newer version."
	if got := strings.Join(strings.Fields(out.String()), " "); got != want {
		t.Errorf("got %s", got)
	}
	if report(&out, pinned, func(string) (string, error) { return "", errors.New("offline") }) == nil {
		t.Error("a registry that does not answer passed for one with nothing newer")
	}
}

func TestTheCatalogPinsEachPackageAtOneVersion(t *testing.T) {
	pinned, err := pins.Find(templates.FS(), pins.Dependencies, pins.Servers)
	testrepo.Must(t, err)
	seen := map[string]pins.Pin{}
	for p, batteries := range pinned {
		if other, twice := seen[p.Name]; twice {
			t.Errorf("%s is %s in %v, and %s in %v", p.Name, p.Version, batteries, other.Version, pinned[other])
		}
		seen[p.Name] = p
	}
	if seen["next"].Version == "" {
		t.Error("the pin of next was not found")
	}
}
