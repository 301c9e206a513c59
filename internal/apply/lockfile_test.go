package apply

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/catalog/lockfiles"
	"loadout/internal/dev/testrepo"
	"loadout/internal/host"
	"loadout/internal/plan"
	"loadout/internal/repofs"
)

func TestEachScopeKeepsItsRegistryAndNoLoginIsPassedOn(t *testing.T) {
	registry := registryFrom(`; "default" config from default values
; registry = "https://default.example/" ; overridden by user

; "user" config from .npmrc
@hidden:registry = (protected)
@id:registry = "https://feed.example/***/npm/"
@login:registry = "https://me:***@login.example/"
@plain:registry = "https://plain.example/npm/"
@query:registry = "https://query.example/?token=secret"
registry = "https://mirror.example/"

; "publishConfig" from package.json
registry = "https://publish.example/"
`)
	for name, want := range map[string]string{"next": "https://mirror.example/", "@other/a": "https://mirror.example/",
		"@plain/a": "https://plain.example/npm/", "@hidden/a": "", "@id/a": "", "@login/a": "", "@query/a": ""} {
		if got := registry(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAnInstallThatWritesNoLockfileLeavesTheUsersAsItWas(t *testing.T) {
	bun, _ := lockfiles.For("bun")
	users := strings.Replace(string(bun.Starter([]string{"next"}, nil)), `"workspaces": { `, "\"workspaces\": {\n", 1)
	root, failed := t.TempDir(), errors.New("offline")
	path := filepath.Join(root, "bun.lock")
	testrepo.Must(t, os.WriteFile(path, []byte(users), 0o644))
	l := Lockfile{root: root, manager: host.Bun, format: bun, file: repofs.File{Path: "bun.lock", Exists: true, Data: []byte(users)},
		had: []string{"next"}, all: []string{"next", "stripe"}}
	if changes := l.AddTo(&plan.Plan{}).Changes; len(changes) > 0 {
		t.Error("the plan replaces the user's lockfile")
	}
	err := l.during(t.Context(), func() error {
		if offered, _ := os.ReadFile(path); !strings.Contains(string(offered), `["stripe@`) {
			t.Error("the install was not offered the new package")
		}
		return failed
	})
	if now, _ := os.ReadFile(path); !errors.Is(err, failed) || string(now) != users {
		t.Errorf("the lockfile was not put back: %v", err)
	}
}
